name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  # Everything, on ROS 2 from wheels.
  full:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: .ci/run

  # The run time, with the launch tests, on real ROS 2.
  ros:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy, lyrical]
    container:
      image: ros:${{ matrix.distro }}-ros-base
      options: --shm-size 1g
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y --no-install-recommends python3-venv
      - run: /ros_entrypoint.sh make test-runtime
