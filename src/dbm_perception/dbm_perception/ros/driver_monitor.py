"""The driver_monitor node: predictions and speed in, driver state and alerts out."""

import math
import time
from typing import Any

from dbm_msgs.msg import DistractionAlert, DriverState, ViewPrediction
from dbm_msgs.srv import MuteAlerts

from dbm_perception.errors import DbmError
from dbm_perception.finding import Finding
from dbm_perception.model.folder import ModelFolder
from dbm_perception.monitor.health import alerts_finding, clock_finding, views_finding
from dbm_perception.monitor.monitor import HEARTBEAT, Monitor
from dbm_perception.monitor.speed import number_in, speed_in
from dbm_perception.ros import topics
from dbm_perception.ros.base_node import BaseNode
from dbm_perception.ros.conversions import alert_message, fill_state, nanoseconds, prediction_from
from dbm_perception.ros.signal_input import SignalInput

_ALERT_PERIOD = 1.0


class DriverMonitor(BaseNode):
    def __init__(self) -> None:
        super().__init__("driver_monitor")
        self._states = self.create_publisher(DriverState, topics.DRIVER_STATE, topics.STATE_QOS)
        self._alerts = self.create_publisher(DistractionAlert, topics.DISTRACTION_ALERT, topics.ALERT_QOS)
        self.create_subscription(ViewPrediction, topics.VIEW_PREDICTIONS, self._on_prediction, topics.PREDICTION_QOS)
        self.create_service(MuteAlerts, topics.MUTE_ALERTS, self._on_mute)
        self._signals: dict[str, SignalInput] = {}
        self._strangers: set[str] = set()
        self._state_message = DriverState()
        self._state_sent = self._alert_sent = -math.inf
        self._alert_content: tuple[Any, ...] = ()

    def configure(self) -> None:
        self._manifest = ModelFolder.open(self.settings.model).manifest
        finding = alerts_finding(self.settings.kinds_for(self._manifest))
        self.get_logger().info(f"Monitoring {', '.join(self.settings.cameras)}; {finding.message}")

    def activate(self) -> None:
        self._monitor = Monitor(self.settings, self._manifest)
        takers = {"speed": self._take_speed, "inhibit": self._take_inhibit}
        topic_of = {"speed": self.settings.speed.topic, "inhibit": self.settings.inhibit.topic}
        self._signals = {
            name: SignalInput(self, topic_of[name], take) for name, take in takers.items() if topic_of[name]
        }
        self._publish(self._ros_time(), time.monotonic())

    def deactivate(self) -> None:
        for signal in self._signals.values():
            signal.follower.close()
        # The alert is latched: what stays behind must not say that all is well.
        self._monitor = Monitor(self.settings, self._manifest)
        self._publish(self._ros_time(), time.monotonic())

    def clean_up(self) -> None:
        self._strangers.clear()

    def _ros_time(self) -> float:
        return float(self.get_clock().now().nanoseconds / 1e9)

    def _take_speed(self, message: Any, steady: float) -> float:
        speed = speed_in(message, self.settings.speed)
        self._monitor.set_speed(speed, steady)
        return speed

    def _take_inhibit(self, message: Any, steady: float) -> float:
        value = number_in(message, [self.settings.inhibit.field])
        self._monitor.set_inhibit(self.settings.inhibit.is_active(value), steady)
        return value

    def _on_prediction(self, message: ViewPrediction) -> None:
        if message.camera not in self.settings.cameras:
            self._strangers.add(message.camera)
        elif self.active:
            now, steady, stamp = self._ros_time(), time.monotonic(), nanoseconds(message.header.stamp)
            self._monitor.observe(message.camera, prediction_from(message), stamp, now, steady, message.actions_id)
            self._publish(now, steady)

    def tick(self, steady: float) -> None:
        super().tick(steady)
        if self.active and steady - self._state_sent >= HEARTBEAT / 2:
            self._publish(self._ros_time(), steady)

    def _on_mute(self, request: MuteAlerts.Request, response: MuteAlerts.Response) -> MuteAlerts.Response:
        try:
            if not self.active:
                raise DbmError("the monitor is not active")
            self._monitor.mute(request.duration, time.monotonic())
        except DbmError as error:
            response.message = str(error)
            return response
        response.success = True
        response.message = f"muted for {request.duration:g} s" if request.duration else "no longer muted"
        self.get_logger().info(f"Alerts are {response.message}")
        return response

    def _publish(self, now: float, steady: float) -> None:
        self._snapshot = snapshot = self._monitor.step(now, steady)
        fill_state(self._state_message, snapshot)
        self._states.publish(self._state_message)
        self._state_sent = steady
        content = snapshot.alert, snapshot.monitoring, snapshot.muted
        if content != self._alert_content or steady - self._alert_sent >= _ALERT_PERIOD - HEARTBEAT / 2:
            self._alerts.publish(alert_message(snapshot))
            self._alert_content, self._alert_sent = content, steady

    def upkeep(self, steady: float) -> None:
        for signal in self._signals.values():
            signal.follower.follow(steady)

    def findings(self, steady: float) -> list[Finding]:
        findings = [
            views_finding(self._snapshot, self._strangers),
            clock_finding(self._snapshot),
            alerts_finding(self._monitor.kinds),
        ]
        self._strangers.clear()
        for name, signal in self._signals.items():
            findings.append(signal.finding(name, steady, getattr(self.settings, name).timeout))
        return findings
