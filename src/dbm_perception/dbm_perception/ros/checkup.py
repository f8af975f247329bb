"""Listening to the cameras and to the nodes for a few seconds, to say what is wrong."""

import os
import time
from collections.abc import Callable
from typing import Any

import rclpy
from dbm_msgs.msg import DriverState
from msgspec import structs
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from dbm_perception.arrays import Array
from dbm_perception.camera import IMAGE_TYPES
from dbm_perception.camera.statistics import CameraStatistics
from dbm_perception.config_file import CabinConfig
from dbm_perception.finding import Finding, Severity
from dbm_perception.model.prediction import Prediction
from dbm_perception.monitor.speed import speed_in
from dbm_perception.pipeline import CameraPipeline, open_pipelines
from dbm_perception.ros.session import ros_session
from dbm_perception.ros.signal_input import SignalInput
from dbm_perception.ros.topic_follower import TopicFollower
from dbm_perception.ros.topics import DRIVER_STATE, STATE_QOS
from dbm_perception.settings import Settings

# A participant may be found only by its next announcement, and Fast DDS sends one every 3 s.
_DISCOVERY_SECONDS = 4.0


class _CameraCheck:
    def __init__(self, node: Node, settings: Settings, camera: str, pipeline: CameraPipeline) -> None:
        self.pipeline, self._timeout = pipeline, settings.view_timeout
        self._statistics = CameraStatistics(camera, settings.view_timeout, time.monotonic())
        source = settings.camera[camera]
        self.follower = TopicFollower(node, source.topic, self._on_frame, IMAGE_TYPES, source.qos)
        self._last: Prediction | None = None

    def _on_frame(self, frame: Any) -> None:
        arrival = time.monotonic()
        self._statistics.arrived(arrival, replaced_another=False)
        self._last = self.pipeline.process(frame, arrival)
        self._statistics.processed(self._last, time.monotonic() - arrival, float("nan"))

    def finding(self) -> Finding:
        found = self._statistics.finding(time.monotonic(), self.follower)
        rate = float(found.values["rate_hz"])
        if rate and rate * self._timeout < 1:
            advice = f"only {rate:g} frames a second, less than one in each view_timeout: raise the camera's rate"
            return Finding(found.subject, Severity.ERROR, advice)
        if found.severity or self._last is None or self._last.probabilities is None:
            return found
        action = list(self.pipeline.manifest.actions)[int(self._last.probabilities.argmax())]
        return Finding(found.subject, Severity.OK, f"{rate:g} frames a second on {self.follower.topic}; sees {action}")


def _listen(
    node: Node, seconds: float, followers: list[TopicFollower], done: Callable[[], bool] = lambda: False
) -> None:
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    deadline = time.monotonic() + seconds
    while (steady := time.monotonic()) < deadline and not done():
        for follower in followers:
            follower.follow(steady)
        executor.spin_once(0.05)
    executor.remove_node(node)


def _ros_finding() -> Finding:
    distro, domain = os.environ.get("ROS_DISTRO", "from wheels"), os.environ.get("ROS_DOMAIN_ID", "0")
    middleware = rclpy.get_rmw_implementation_identifier()
    return Finding("ROS 2", Severity.OK, f"{distro}, {middleware}, domain {domain} (the cameras must be in the same)")


def _monitor_finding(topic: str, states: list[DriverState]) -> Finding:
    if not states:
        fix = "start `ros2 launch dbm_perception cabin.launch.py` or `dbm run`, or give --namespace"
        return Finding("nodes", Severity.ERROR, f"nothing on {topic}: {fix}")
    if states[-1].reason:
        return Finding("nodes", Severity.WARN, f"{topic} is unknown: {states[-1].reason}")
    return Finding("nodes", Severity.OK, f"{topic} is coming")


def check_live(
    config: CabinConfig, namespace: str, seconds: float, on_picture: Callable[[str, Array], None]
) -> list[Finding]:
    """`on_picture` gets what the model saw of each camera's last frame."""
    with ros_session():
        node = Node("dbm_doctor", namespace=namespace)
        checks: dict[str, _CameraCheck] = {}
        for settings in config.classifiers.values():
            # On the CPU: the Edge TPU may belong to the running classifier.
            _, pipelines = open_pipelines(structs.replace(settings, backend="cpu"))
            checks |= {camera: _CameraCheck(node, settings, camera, each) for camera, each in pipelines.items()}
        states: list[DriverState] = []
        subscription = node.create_subscription(DriverState, DRIVER_STATE, states.append, STATE_QOS)
        followers = [check.follower for check in checks.values()]
        speed_settings, speed = config.monitor.speed, None
        if speed_settings.topic:
            speed = SignalInput(node, speed_settings.topic, lambda message, _: speed_in(message, speed_settings))
            followers.append(speed.follower)

        def all_found() -> bool:
            pictures = all(check.pipeline.picture is not None for check in checks.values())
            return pictures and bool(states) and all(follower.has_publisher for follower in followers)

        _listen(node, _DISCOVERY_SECONDS, followers, all_found)
        for check in checks.values():
            check.finding()  # starts the counts afresh, now that DDS has found the publishers
        _listen(node, seconds, followers)

        findings = [_ros_finding(), *(check.finding() for check in checks.values())]
        if speed:
            findings.append(speed.finding("speed", time.monotonic(), speed_settings.timeout))
        findings.append(_monitor_finding(subscription.topic_name, states))
        node.destroy_node()
    for camera, check in checks.items():
        if check.pipeline.picture is not None:
            on_picture(camera, check.pipeline.picture)
    return findings
