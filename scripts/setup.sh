#!/usr/bin/env bash
# Makes .venv and builds the workspace. `runtime-tests` adds the test tools to `runtime`; `all` adds PyTorch too.
set -eo pipefail
cd "$(dirname "$0")/.."
fail() { echo "error: $*" >&2; exit 1; }

groups=(build runtime)
packages=(dbm_msgs dbm_perception)
[ "$1" = runtime ] || groups+=(test)
if [ "$1" = all ]; then
  groups+=(training)
  packages+=(dbm_training)
fi

command -v g++ >/dev/null || fail "the messages need a C++ compiler: apt install build-essential python3-dev"
command -v cmake >/dev/null || fail "the messages need CMake: apt install cmake"
venv_options=()
if [ -n "${ROS_DISTRO:-}" ] && [ ! -d .venv/share/rclpy ] && python3 -c "import rclpy" 2>/dev/null; then
  venv_options=(--system-site-packages)
elif [ "$(uname -sm)" = "Linux x86_64" ]; then
  groups+=(ros-wheels)
else
  fail "there are no ROS 2 wheels for $(uname -sm): install ROS 2 (https://docs.ros.org), source it, and try again"
fi
[ -x .venv/bin/pip ] || python3 -m venv "${venv_options[@]}" .venv || fail "Python 3.10 or later and python3-venv are needed"

missing=()
for group in "${groups[@]}"; do
  stamp=.venv/installed-$group
  cat "requirements/$group.txt" requirements/constraints.txt | cmp -s - "$stamp" || missing+=("$group")
done
if [ ${#missing[@]} -gt 0 ]; then
  echo "Installing ${missing[*]} into .venv"
  files=("${groups[@]/#/--requirement=requirements/}")
  .venv/bin/pip install --quiet --constraint requirements/constraints.txt "${files[@]/%/.txt}"
  # The wheels' CMake files name the Python headers of the machine that built them.
  find .venv/share -name '*generator_pyExport.cmake' -exec \
    sed -i -E 's/(INTERFACE_INCLUDE_DIRECTORIES) ".*"/\1 ""/' {} + 2>/dev/null || true
  for group in "${missing[@]}"; do
    cat "requirements/$group.txt" requirements/constraints.txt >".venv/installed-$group"
  done
fi

echo "Building ${packages[*]}"
. scripts/env.sh
mkdir -p log
python -m colcon build --symlink-install --base-paths src --packages-select "${packages[@]}" \
  --cmake-args -DPython3_EXECUTABLE="$VIRTUAL_ENV/bin/python" -DBUILD_TESTING=OFF >log/build.txt 2>&1 ||
  { cat log/build.txt >&2; fail "the build failed"; }
