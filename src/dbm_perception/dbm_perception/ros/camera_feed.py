"""One camera inside the classifier node: its subscription, its pipeline and its counts."""

import math
import time
from array import array
from typing import Any

from dbm_msgs.msg import ViewPrediction
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from dbm_perception.camera import IMAGE_TYPES
from dbm_perception.camera.annotate import annotated
from dbm_perception.camera.mailbox import Mailbox
from dbm_perception.camera.statistics import CameraStatistics
from dbm_perception.finding import Finding
from dbm_perception.model.prediction import Prediction
from dbm_perception.pipeline import CameraPipeline
from dbm_perception.ros.conversions import fill_prediction, nanoseconds
from dbm_perception.ros.topic_follower import TopicFollower
from dbm_perception.settings import Settings

_SILENCE_PERIOD = 1.0


class CameraFeed:
    def __init__(
        self,
        node: Node,
        settings: Settings,
        camera: str,
        pipeline: CameraPipeline,
        mailbox: Mailbox[Any],
        publisher: Any,
    ) -> None:
        self._node, self._camera, self._pipeline, self._mailbox, self._publisher = (
            node,
            camera,
            pipeline,
            mailbox,
            publisher,
        )
        self._statistics = CameraStatistics(camera, settings.view_timeout, time.monotonic())
        source = settings.camera[camera]
        self._follower = TopicFollower(node, source.topic, self._on_frame, IMAGE_TYPES, source.qos)
        self._debug = node.create_publisher(Image, f"debug_image/{camera}", 1) if settings.debug_image else None
        self._message = self._blank_message()
        self._silence_reported = -math.inf

    def _blank_message(self) -> ViewPrediction:
        manifest = self._pipeline.manifest
        return ViewPrediction(camera=self._camera, model_id=manifest.model_id, actions_id=manifest.actions_id)

    def _on_frame(self, frame: Any) -> None:
        steady = time.monotonic()
        admitted = self._pipeline.rate_limit.admits(steady)
        self._statistics.arrived(steady, admitted and self._mailbox.put(self._camera, (frame, steady)))

    def classify(self, frame: Any, arrival: float) -> None:
        """Runs on the inference thread."""
        prediction = self._pipeline.process(frame, arrival)
        fill_prediction(self._message, frame.header, prediction)
        self._publisher.publish(self._message)
        since_stamp = (self._node.get_clock().now().nanoseconds - nanoseconds(frame.header.stamp)) / 1e9
        self._statistics.processed(prediction, time.monotonic() - arrival, since_stamp)
        if self._debug and self._debug.get_subscription_count():
            self._publish_debug_image(frame.header, prediction)

    def _publish_debug_image(self, header: Header, prediction: Prediction) -> None:
        if self._debug and self._pipeline.picture is not None:
            picture = annotated(self._pipeline.picture, prediction, list(self._pipeline.manifest.actions))
            height, width = picture.shape[:2]
            data = array("B", picture.tobytes())
            self._debug.publish(
                Image(header=header, height=height, width=width, encoding="rgb8", step=3 * width, data=data)
            )

    def upkeep(self, steady: float) -> None:
        self._follower.follow(steady)
        if self._statistics.is_silent(steady) and steady - self._silence_reported >= _SILENCE_PERIOD - 0.01:
            self._silence_reported = steady
            message = self._blank_message()
            message.header.stamp = self._node.get_clock().now().to_msg()
            self._publisher.publish(message)

    def finding(self, steady: float) -> Finding:
        return self._statistics.finding(steady, self._follower)

    def close(self) -> None:
        self._follower.close()
        if self._debug:
            self._node.destroy_publisher(self._debug)
