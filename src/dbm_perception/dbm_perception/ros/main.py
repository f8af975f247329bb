"""Starting and ending a node's process."""

import os
import sys
from importlib import import_module

from dbm_perception.errors import DbmError
from dbm_perception.process import avoid_thread_pools, keep_freed_memory

_NODE_CLASSES = {"view_classifier": "ViewClassifier", "driver_monitor": "DriverMonitor"}


def _run(executable: str) -> int:
    import rclpy

    from dbm_perception.ros.session import ros_session, spin, stop_requests

    node_class = getattr(import_module(f"dbm_perception.ros.{executable}"), _NODE_CLASSES[executable])
    with ros_session(sys.argv), stop_requests() as stopped:
        try:
            node = node_class()
        except DbmError as error:
            rclpy.logging.get_logger(executable).fatal(str(error))
            return 1
        try:
            if not node.start():
                return 1
            spin(node, node.tick, stopped)
        finally:
            node.stop()
    return 0


def main(executable: str) -> int:
    avoid_thread_pools()
    keep_freed_memory(64 << 20)
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # bad frames are logged by us, throttled
    try:
        return _run(executable)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv.pop(1)))
