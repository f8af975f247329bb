"""One camera's frames to predictions: the code that the live node and bag evaluation share."""

from dataclasses import replace

import cv2
import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.camera.picture import Frame, picture_from_frame
from dbm_perception.camera.rate_limit import RateLimit
from dbm_perception.errors import BadFrameError, DbmError, one_line
from dbm_perception.model.backend import Backend
from dbm_perception.model.classifier import Classifier
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.prediction import Prediction
from dbm_perception.settings import Settings
from dbm_perception.status import Status


class CameraPipeline:
    def __init__(self, settings: Settings, camera: str, classifier: Classifier, thread: int = 0) -> None:
        self._classifier = classifier
        self.thread = thread
        """Pipelines with the same number may share an interpreter, and must not run at the same time."""
        self.rate_limit = RateLimit(settings.max_rate)
        self.manifest = classifier.manifest
        self._frozen_after = settings.frozen_after
        self._framing = settings.camera[camera]
        self._previous, self._changed_at = Prediction(Status.NO_FRAMES), 0.0
        self.picture: Array | None = None
        """What the model saw of the last frame that could be decoded."""

    def process(self, frame: Frame, steady: float) -> Prediction:
        try:
            picture = picture_from_frame(frame, self._framing, self.manifest.preprocessing.size)
        except (BadFrameError, cv2.error) as error:
            return Prediction(Status.BAD_FRAME, detail=one_line(error))
        if self.picture is not None and np.array_equal(picture, self.picture):
            return self._repeat(steady)
        prediction = self._classifier.classify(picture)
        self.picture, self._previous, self._changed_at = picture, prediction, steady
        return prediction

    def _repeat(self, steady: float) -> Prediction:
        if self._previous.probabilities is None:
            return self._previous  # a black picture is covered, however alike its frames are
        if steady - self._changed_at > self._frozen_after:
            return Prediction(Status.FROZEN, detail="the camera repeats one frame", repeated=True)
        return replace(self._previous, repeated=True)


def open_pipelines(settings: Settings) -> tuple[Backend, dict[str, CameraPipeline]]:
    """A pipeline for each camera of one classifier, and the backend that they share."""
    folders = {path: ModelFolder.open(path) for path in map(settings.model_for, settings.cameras)}
    backend = Backend(list(folders.values()), settings.backend, settings.tpu_device, settings.precision)
    threads, pipelines = backend.usable_threads(settings.threads), {}
    try:
        for index, camera in enumerate(settings.cameras):
            classifier = backend.classifier(folders[settings.model_for(camera)], settings.wheel_side, index % threads)
            pipelines[camera] = CameraPipeline(settings, camera, classifier, index % threads)
    except DbmError:
        backend.close()
        raise
    return backend, pipelines
