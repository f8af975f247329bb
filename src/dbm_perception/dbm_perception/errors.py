"""Errors that are the user's to fix, as opposed to bugs."""

_ROS_MODULES = ("rclpy", "dbm_msgs", "sensor_msgs", "diagnostic_msgs")


class DbmError(Exception):
    """Bad input or set-up. The message is one line that names the cause."""


class BadFrameError(DbmError):
    """A picture that cannot be used. A live node drops it and goes on."""


def missing_module(error: ModuleNotFoundError) -> str:
    if error.name in _ROS_MODULES:
        return f"this command needs ROS 2 and dbm_msgs (no module '{error.name}'): source the workspace first"
    return f"no module '{error.name}': activate the environment that has DBM's Python libraries (see docs/install.md)"


def one_line(error: BaseException) -> str:
    return " ".join(str(error).split())
