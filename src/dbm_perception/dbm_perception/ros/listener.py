"""A node that listens to the monitor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dbm_msgs.msg import DistractionAlert, DriverState
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from dbm_perception.ros import topics
from dbm_perception.ros.session import ros_session


@contextmanager
def listening(
    on_state: Callable[[DriverState], None], on_alert: Callable[[DistractionAlert], None]
) -> Iterator[Callable[[], None]]:
    """Gives a function that handles one message, or waits a moment for one."""
    with ros_session():
        node = Node("dbm_listener")
        node.create_subscription(DriverState, topics.DRIVER_STATE, on_state, topics.STATE_QOS)
        node.create_subscription(DistractionAlert, topics.DISTRACTION_ALERT, on_alert, topics.ALERT_QOS)
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        try:
            yield lambda: executor.spin_once(0.1)
        finally:
            node.destroy_node()
