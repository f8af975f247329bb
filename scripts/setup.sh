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

# Sets `python` to the first of the other arguments that runs the code in the first.
find_python() {
  for python in "${@:2}"; do "$python" -c "$1" 2>/dev/null && return; done
  return 1
}
venv_options=()
if [ -n "${ROS_DISTRO:-}" ] && [ ! -d .venv/share/rclpy ] && find_python "import rclpy" python3 /usr/bin/python3; then
  venv_options=(--system-site-packages)
elif [ "$(uname -sm)" = "Linux x86_64" ]; then
  groups+=(ros-wheels)
  wanted=$(cat .python-version)
  find_python "import sys; assert (3, 10) <= sys.version_info < (3, 15)" .venv/bin/python "python$wanted" python3 /usr/bin/python3 ||
    fail "install Python $wanted: LiteRT and the ROS 2 wheels are built for 3.10 to 3.14 only"
else
  fail "there are no ROS 2 wheels for $(uname -sm): install ROS 2 (https://docs.ros.org), source it, and try again"
fi
[ -x .venv/bin/pip ] || "$python" -m venv "${venv_options[@]}" .venv || fail "$python has no venv: apt install python3-venv"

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
