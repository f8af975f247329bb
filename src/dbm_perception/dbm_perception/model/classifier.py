"""A model ready to run: a picture in, calibrated probabilities out."""

import cv2
import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.camera.health import blockage
from dbm_perception.errors import DbmError, one_line
from dbm_perception.model.actions import mirrored_order
from dbm_perception.model.backbone import Backbone
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import Precision, WheelSide
from dbm_perception.model.prediction import Prediction
from dbm_perception.status import Status


class Classifier:
    def __init__(self, folder: ModelFolder, precision: Precision, backbone: Backbone, wheel_side: WheelSide) -> None:
        self.manifest = folder.manifest
        self.heads = folder.heads(precision)
        self.backbone = backbone
        # A cabin with the wheel on the other side is the model's own in a mirror, with left and right swapped.
        other_side = wheel_side != self.manifest.wheel_side
        self._mirrored_order = mirrored_order(list(self.manifest.actions)) if other_side else None
        # A trial, which also spares the first frame the slow first inference.
        width, height = self.manifest.preprocessing.size
        try:
            self._run(np.full((height, width, 3), 128, np.uint8))
        except (ValueError, RuntimeError) as error:
            raise DbmError(f"model {folder.path} does not run: {one_line(error)}") from error

    def classify(self, picture: Array) -> Prediction:
        """For an RGB picture of the model's input size."""
        problem = blockage(picture)
        return Prediction(Status.BLOCKED, detail=problem) if problem else self._run(picture)

    def _run(self, picture: Array) -> Prediction:
        features = self.backbone.features(cv2.flip(picture, 1) if self._mirrored_order else picture)
        with np.errstate(all="ignore"):
            probabilities, temperature = self.heads.predict(features)
        if not np.isfinite(probabilities.sum() + temperature):
            return Prediction(Status.BAD_FRAME, detail="the model's output is not finite")
        if self._mirrored_order:
            probabilities = probabilities[self._mirrored_order]
        if self.heads.gate.accepts(features):
            return Prediction(Status.OK, probabilities, float(temperature))
        detail = "the picture is unlike any that the model knows"
        return Prediction(Status.UNFAMILIAR, probabilities, float(temperature), detail)
