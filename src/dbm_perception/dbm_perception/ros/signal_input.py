"""A number that the monitor reads from a topic of any type: the speed, or the inhibit signal."""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from dbm_perception.errors import DbmError
from dbm_perception.finding import Finding, Severity
from dbm_perception.ros.topic_follower import TopicFollower


class SignalInput:
    def __init__(self, node: Node, topic: str, take: Callable[[Any, float], float]) -> None:
        """`take` gets each message and its arrival, and gives the number in it or raises DbmError."""
        self._take = take
        self.follower = TopicFollower(node, topic, self._on_message)
        self._arrival = -math.inf
        self._unreadable = ""

    def _on_message(self, message: Any) -> None:
        self._arrival, self._unreadable = time.monotonic(), ""
        try:
            if not math.isfinite(self._take(message, self._arrival)):
                self._unreadable = "it is not a finite number"
        except DbmError as error:
            self._unreadable = f"{error}: set the parameter `field`"

    def finding(self, subject: str, steady: float, timeout: float) -> Finding:
        """Never an error: without the number, the stricter rule applies."""
        problem = self._unreadable
        if steady - self._arrival > timeout:
            problem = self.follower.problem() or problem or f"no recent message on {self.follower.topic}"
        if problem:
            return Finding(subject, Severity.WARN, f"unknown, so the strictest alert times apply: {problem}")
        return Finding(subject, Severity.OK, "ok")
