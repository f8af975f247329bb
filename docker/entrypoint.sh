#!/usr/bin/env bash
# Runs a command with ROS 2 and DBM on the path. DBM_PREFIX holds `venv` and `install`.
# shellcheck disable=SC1090,SC1091
set -e
prefix=${DBM_PREFIX:-/opt/dbm}
source "$prefix/venv/bin/activate"
source "$prefix/install/setup.bash"
exec "$@"
