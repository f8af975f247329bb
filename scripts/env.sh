# Source this, after `make build`, to put the commands and the ROS packages on the path.
if [ -n "${ZSH_VERSION:-}" ]; then _dbm_script=${(%):-%x}; else _dbm_script=${BASH_SOURCE:-scripts/env.sh}; fi
_dbm_root=$(cd "$(dirname "$_dbm_script")/.." && pwd)

. "$_dbm_root/.venv/bin/activate"
if [ -d "$VIRTUAL_ENV/share/rclpy" ]; then  # ROS 2 from wheels, which bring no setup file
  export AMENT_PREFIX_PATH="$VIRTUAL_ENV${AMENT_PREFIX_PATH:+:$AMENT_PREFIX_PATH}"
  export CMAKE_PREFIX_PATH="$VIRTUAL_ENV${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
fi
if [ -f "$_dbm_root/install/local_setup.sh" ]; then
  COLCON_CURRENT_PREFIX="$_dbm_root/install"
  . "$_dbm_root/install/local_setup.sh"
fi
unset _dbm_script _dbm_root COLCON_CURRENT_PREFIX
