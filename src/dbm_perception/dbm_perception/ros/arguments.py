"""Checking, before any node is spawned, that ROS is there and takes the arguments."""

import dbm_msgs  # noqa: F401  (a missing workspace must stop the start, not each respawn)
import rclpy

from dbm_perception.errors import DbmError, one_line


def check_ros_arguments(arguments: list[str]) -> None:
    context = rclpy.Context()
    try:
        context.init(["--ros-args", *arguments], initialize_logging=False)
    except RuntimeError as error:
        raise DbmError(one_line(error).partition(" Error:")[0]) from error
    context.shutdown()
