"""rclpy's context and executor."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def ros_session(arguments: Sequence[str] = ()) -> Iterator[None]:
    """SIGINT and SIGTERM both raise KeyboardInterrupt, and leave the context valid for the clean-up."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.try_shutdown()


def steady_clock() -> Clock:
    return Clock(clock_type=ClockType.STEADY_TIME)


def spin(node: Node) -> None:
    """Until SIGINT or SIGTERM, which end it between callbacks. The node must have a timer."""
    received: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _: received.append(number))
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    while not received:
        executor.spin_once()
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)  # under ros2 launch, Ctrl-C comes twice
