"""The cameras and the speed of a parked vehicle, for `dbm record`."""

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.serialization import serialize_message

from dbm_perception.camera import IMAGE_TYPES
from dbm_perception.errors import DbmError
from dbm_perception.monitor.speed import Band, Speedometer, speed_in
from dbm_perception.recording.take import Take
from dbm_perception.replay.cabin import Cabin
from dbm_perception.ros.session import ros_session
from dbm_perception.ros.signal_input import SignalInput
from dbm_perception.ros.topic_follower import TopicFollower

_SILENT_AFTER = 3.0
_SPEED_DISCOVERY = 1.0


class Recorder:
    def __init__(self, node: Node, cabin: Cabin) -> None:
        self._speed_settings = speed = cabin.monitor.speed
        self._speedometer = Speedometer(speed)
        self._speed = [SignalInput(node, speed.topic, self._on_speed).follower] if speed.topic else []
        self._cameras = {
            topic: TopicFollower(node, topic, partial(self._on_frame, topic), IMAGE_TYPES, cabin.camera(name).qos)
            for name, topic in zip(cabin.cameras, map(cabin.topic, cabin.cameras), strict=True)
        }
        self._arrivals = dict.fromkeys(self._cameras, -math.inf)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)
        self.take: Take | None = None
        """Gets the frames."""
        self.interrupted = False

    @property
    def knows_speed(self) -> bool:
        return not math.isnan(self._speedometer.speed(time.monotonic()))

    def _on_speed(self, message: Any, steady: float) -> float:
        speed = speed_in(message, self._speed_settings)
        self._speedometer.update(speed, steady)
        return speed

    def _on_frame(self, topic: str, frame: Any) -> None:
        steady = self._arrivals[topic] = time.monotonic()
        if self.take and self.take.wants(topic, steady):
            self.take.add(topic, f"sensor_msgs/msg/{type(frame).__name__}", serialize_message(frame), steady)

    def _spin_once(self) -> None:
        steady = time.monotonic()
        for follower in (*self._cameras.values(), *self._speed):
            follower.follow(steady)
        self._executor.spin_once(0.05)
        if self.knows_speed and self._speedometer.band(steady) > Band.STANDSTILL:
            raise DbmError("the vehicle is moving: the prompts distract the driver, so record only when parked")

    def _silence(self) -> str:
        steady = time.monotonic()
        return "; ".join(
            self._cameras[topic].problem() or f"no frames on {topic}"
            for topic, arrival in self._arrivals.items()
            if steady - arrival > _SILENT_AFTER
        )

    def wait_for_cameras(self, seconds: float) -> None:
        started = time.monotonic()
        while not self.interrupted:
            self._spin_once()
            waited = time.monotonic() - started
            if all(map(math.isfinite, self._arrivals.values())):
                if self.knows_speed or not self._speed or waited > _SPEED_DISCOVERY:
                    return
            elif waited > seconds:
                raise DbmError(f"not every camera is there after {seconds:g} s: {self._silence()}")

    def listen(self) -> None:
        """Handles one message. Raises DbmError if the vehicle moves or a camera has fallen silent."""
        self._spin_once()
        if silence := self._silence():
            raise DbmError(f"a camera has stopped: {silence}")


@contextmanager
def open_recorder(cabin: Cabin) -> Iterator[Recorder]:
    with ros_session():
        node = Node("dbm_record", namespace=cabin.namespace)
        recorder = Recorder(node, cabin)
        # An exception in the middle of a write would tear the bag. SIGHUP is a closed terminal.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: setattr(recorder, "interrupted", True))
        try:
            yield recorder
        finally:
            node.destroy_node()
