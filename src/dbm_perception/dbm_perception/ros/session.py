"""rclpy's context, and the loop that serves a node."""

import contextlib
import itertools
import signal
import time
from collections.abc import Callable, Iterator, Sequence

import rclpy
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription

_TICK = 0.04
_TICKS_BETWEEN_SERVICES = 5
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextlib.contextmanager
def ros_session(arguments: Sequence[str] = ()) -> Iterator[None]:
    """SIGINT and SIGTERM both raise KeyboardInterrupt, and leave the context valid for the clean-up."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.try_shutdown()


def _deliver(subscription: Subscription) -> None:
    if taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
        subscription.callback(taken[0])


def _serve_subscriptions(node: Node, seconds: float) -> None:
    """Waits as rclpy.wait_for_message does. The executor would list all the node's entities twice for each message."""
    subscriptions, deadline = list(node.subscriptions), time.monotonic() + seconds
    if not subscriptions:
        time.sleep(seconds)
        return
    wait_set = rclpy_implementation.WaitSet(len(subscriptions), 0, 0, 0, 0, 0, node.context.handle)
    while (left := deadline - time.monotonic()) > 0:
        wait_set.clear_entities()
        for subscription in subscriptions:
            wait_set.add_subscription(subscription.handle)
        wait_set.wait(int(left * 1e9))
        ready = wait_set.get_ready_entities("subscription")
        for subscription in subscriptions:
            if subscription.handle.pointer in ready:
                _deliver(subscription)


def _serve_the_rest(executor: SingleThreadedExecutor) -> None:
    with contextlib.suppress(TimeoutException):
        while True:
            task, _, _ = executor.wait_for_ready_callbacks(timeout_sec=0)
            task()
            task.result()  # raises what the callback raised


@contextlib.contextmanager
def stop_requests() -> Iterator[Callable[[], bool]]:
    """SIGINT and SIGTERM are only noted, so that they cut no transition or callback in half."""
    received: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, _: received.append(number))
    try:
        yield lambda: bool(received)
    finally:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)  # under ros2 launch, Ctrl-C comes twice


def spin(node: Node, tick: Callable[[float], None], stopped: Callable[[], bool]) -> None:
    """`tick` gets the steady time, 25 times a second. A subscription's callback must destroy no subscription."""
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    for count in itertools.takewhile(lambda _: not stopped(), itertools.count()):
        if count % _TICKS_BETWEEN_SERVICES == 0:
            _serve_the_rest(executor)
        tick(time.monotonic())
        _serve_subscriptions(node, _TICK)
