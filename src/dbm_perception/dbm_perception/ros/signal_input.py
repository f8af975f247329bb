"""A number that the monitor reads from a topic of any type: the speed, or the inhibit signal."""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from dbm_perception.errors import DbmError
from dbm_perception.ros.topic_follower import TopicFollower


class SignalInput:
    def __init__(self, node: Node, topic: str, take: Callable[[Any, float], None]) -> None:
        """`take` gets each message and its arrival, and raises DbmError if the number is not in it."""
        self._take = take
        self.follower = TopicFollower(node, topic, self._on_message)
        self._arrival = -math.inf
        self._unreadable = ""

    def _on_message(self, message: Any) -> None:
        self._arrival, self._unreadable = time.monotonic(), ""
        try:
            self._take(message, self._arrival)
        except DbmError as error:
            self._unreadable = f"{error}: set the parameter `field`"

    def problem(self, steady: float, timeout: float) -> str:
        if steady - self._arrival <= timeout:
            return self._unreadable
        return self.follower.problem() or self._unreadable or f"no recent message on {self.follower.topic}"
