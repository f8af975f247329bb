"""Findings to /diagnostics (REP 107) and, throttled, to the log."""

import math
import re
import socket
import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from dbm_perception.finding import Finding, Severity

PERIOD = 1.0
# Before this, DDS may simply not have found the other side yet.
_QUIET_START = 3.5
_LOG_CHANGE_AFTER = 3.0
_LOG_REPEAT_AFTER = 30.0


class Diagnostics:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._prefix = node.get_fully_qualified_name().lstrip("/")
        self._started = self._published = time.monotonic()
        self._logged: dict[str, tuple[str, float]] = {}

    def due(self, steady: float) -> bool:
        return steady - self._published >= PERIOD - 0.01

    def publish(self, findings: list[Finding], steady: float) -> None:
        self._published = steady
        message = DiagnosticArray(status=[self._status(finding) for finding in findings])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
        if steady - self._started >= _QUIET_START:
            for finding in findings:
                self._log(finding, steady)

    def _status(self, finding: Finding) -> DiagnosticStatus:
        return DiagnosticStatus(
            level=bytes([finding.severity]),
            name=f"{self._prefix}: {finding.subject}",
            message=finding.message,
            hardware_id=socket.gethostname(),
            values=[KeyValue(key=key, value=value) for key, value in finding.values.items()],
        )

    def _log(self, finding: Finding, steady: float) -> None:
        """A new problem soon, a lasting one seldom, and its end once."""
        problem = re.sub(r"[\d.]+", "#", finding.message) if finding.severity else ""
        logged, logged_at = self._logged.get(finding.subject, ("", -math.inf))
        wait = _LOG_CHANGE_AFTER if problem != logged else _LOG_REPEAT_AFTER
        if not (problem or logged) or steady - logged_at < wait:
            return
        self._logged[finding.subject] = problem, steady
        logger, text = self._node.get_logger(), f"{finding.subject}: {finding.message}"
        # rclpy ties a severity to each line that logs.
        if finding.severity == Severity.ERROR:
            logger.error(text)
        elif finding.severity == Severity.WARN:
            logger.warning(text)
        else:
            logger.info(text)
