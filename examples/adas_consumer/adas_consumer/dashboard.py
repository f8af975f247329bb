"""Turns DBM's alerts into what a dashboard shows. It asks the driver to act, and never moves the car."""

import contextlib
import math
import time

import rclpy
from dbm_msgs.msg import DistractionAlert
from rclpy.clock import Clock, ClockType
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

# An alert comes at least once a second. After longer, the last one says nothing about the driver.
SILENCE_LIMIT = 2.5
DISPLAYS = {
    DistractionAlert.LEVEL_NONE: "all clear",
    DistractionAlert.LEVEL_NOTICE: "notice",
    DistractionAlert.LEVEL_WARNING: "watch the road",
    DistractionAlert.LEVEL_CRITICAL: "take control now",
}
UNAVAILABLE = "driver monitoring unavailable"


def display_for(alert: DistractionAlert, age: float) -> str:
    if age > SILENCE_LIMIT:
        return UNAVAILABLE
    # A warning is held while the driver cannot be seen, so that covering the camera clears nothing.
    if alert.level >= DistractionAlert.LEVEL_WARNING:
        return DISPLAYS[alert.level] + ("" if alert.muted else ", with a chime")
    return DISPLAYS[alert.level] if alert.monitoring else UNAVAILABLE


class Dashboard(Node):
    def __init__(self) -> None:
        super().__init__("dashboard")
        self._alert, self._arrival, self._shown = DistractionAlert(), -math.inf, ""
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_subscription(DistractionAlert, "distraction_alert", self._on_alert, latched)
        self.create_timer(0.2, self._show, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def _on_alert(self, alert: DistractionAlert) -> None:
        self._alert, self._arrival = alert, time.monotonic()
        self._show()

    def _show(self) -> None:
        display = display_for(self._alert, time.monotonic() - self._arrival)
        if display != self._shown:
            self._shown = display
            self.get_logger().info(display)


def main() -> None:
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Dashboard())
    rclpy.try_shutdown()


if __name__ == "__main__":
    main()
