"""The view_classifier node: camera topics in, one prediction for each frame out."""

import os
import threading
import time
import traceback
from typing import Any, NoReturn

from dbm_msgs.msg import ViewPrediction

from dbm_perception.camera.mailbox import Mailbox
from dbm_perception.finding import Finding, Severity
from dbm_perception.model.backend import Backend
from dbm_perception.pipeline import CameraPipeline, open_pipelines
from dbm_perception.ros.base_node import BaseNode
from dbm_perception.ros.camera_feed import CameraFeed
from dbm_perception.ros.topics import PREDICTION_QOS, VIEW_PREDICTIONS


class ViewClassifier(BaseNode):
    def __init__(self) -> None:
        super().__init__("view_classifier")
        self._publisher = self.create_publisher(ViewPrediction, VIEW_PREDICTIONS, PREDICTION_QOS)
        self._backend: Backend | None = None
        self._pipelines: dict[str, CameraPipeline] = {}
        self._feeds: dict[str, CameraFeed] = {}
        self._busy_since: dict[str, float] = {}

    def configure(self) -> None:
        self._backend, self._pipelines = open_pipelines(self.settings)
        self.get_logger().info(f"Classifying {', '.join(self._pipelines)} on {self._backend.finding().message}")

    def activate(self) -> None:
        self._mailboxes: dict[int, Mailbox[Any]] = {each.thread: Mailbox() for each in self._pipelines.values()}
        self._feeds = {
            camera: CameraFeed(self, self.settings, camera, pipeline, self._mailboxes[pipeline.thread], self._publisher)
            for camera, pipeline in self._pipelines.items()
        }
        self._workers = [
            threading.Thread(target=self._classify_frames, args=[mailbox], name="inference", daemon=True)
            for mailbox in self._mailboxes.values()
        ]
        for worker in self._workers:
            worker.start()

    def deactivate(self) -> None:
        for mailbox, worker in zip(self._mailboxes.values(), self._workers, strict=True):
            mailbox.close()
            worker.join()
        for feed in self._feeds.values():
            feed.close()
        self._feeds = {}

    def clean_up(self) -> None:
        self._pipelines = {}
        if self._backend:
            self._backend.close()
            self._backend = None

    def _classify_frames(self, mailbox: Mailbox[Any]) -> None:
        try:
            while taken := mailbox.take():
                camera, (frame, arrival) = taken
                self._busy_since[camera] = time.monotonic()
                self._feeds[camera].classify(frame, arrival)
                del self._busy_since[camera], taken, frame  # the next frame reuses this one's memory
        except Exception:  # an Edge TPU that was pulled out, for one
            self._give_up(f"inference failed:\n{traceback.format_exc()}")

    def _give_up(self, reason: str) -> NoReturn:
        """A stuck driver cannot be cleaned up after, so leave at once."""
        self.get_logger().fatal(f"Ending, to be respawned: {reason}")
        os._exit(1)

    def upkeep(self, steady: float) -> None:
        busy_since = min(self._busy_since.copy().values(), default=steady)
        if steady - busy_since > self.settings.hang_timeout:
            self._give_up(f"an inference has hung for {steady - busy_since:.1f} s")
        for feed in self._feeds.values():
            feed.upkeep(steady)

    def findings(self, steady: float) -> list[Finding]:
        models = {camera: pipeline.manifest.model_id for camera, pipeline in self._pipelines.items()}
        model = Finding("model", Severity.OK, ", ".join(sorted(set(models.values()))), models)
        backend = [self._backend.finding()] if self._backend else []
        return [*backend, model, *(feed.finding(steady) for feed in self._feeds.values())]
