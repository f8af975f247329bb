"""A model folder's exported backbone and heads, run over labelled pictures as the vehicle runs them."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.camera.health import blockage
from dbm_perception.camera.picture import picture_from_file
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import mirrored_order
from dbm_perception.model.backbone import Backbone
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import Precision, WheelSide
from dbm_perception.progress import progress
from dbm_training.data.manifest import Sample


@dataclass(frozen=True)
class Outputs:
    """A row for each sample, in the model's action order."""

    samples: Sequence[Sample]
    logits: Array
    probabilities: Array
    """Calibrated by the model's own head."""
    unfamiliar: Array
    blocked: Array
    features: Array
    """The backbone's, for those samples only whose features were asked for."""

    @property
    def views(self) -> Array:
        return np.array([sample.view for sample in self.samples])


class ExportedModel:
    def __init__(self, folder: ModelFolder, precision: Precision | None = None, wheel_side: WheelSide = "left") -> None:
        """Without a precision, float if the model has it. `wheel_side` is that of the pictures."""
        self.folder, self.wheel_side = folder, wheel_side
        self.precision = precision or folder.manifest.finest_precision
        if self.precision not in folder.manifest.variants:
            raise DbmError(f"model {folder.path} has no {self.precision} backbone")
        self.variant = folder.manifest.variants[self.precision]
        self.actions = list(folder.manifest.actions)
        self.heads = folder.heads(self.precision)
        self._backbone = Backbone(folder.read(self.variant.backbone), folder.manifest.preprocessing)

    def description(self) -> dict[str, str]:
        return {
            "model": str(self.folder.path),
            "model_id": self.folder.manifest.model_id,
            "precision": self.precision,
            "wheel_side": self.wheel_side,
        }

    def run(self, samples: Sequence[Sample], features_of: Container[int] = ()) -> Outputs:
        """Features are kept only for the indices in `features_of`: they are some 5 kB a picture."""
        manifest, heads = self.folder.manifest, self.heads
        mirrored = self.wheel_side != manifest.wheel_side
        logits, probabilities = np.empty((2, len(samples), len(self.actions)))
        unfamiliar, blocked = np.empty((2, len(samples)), bool)
        kept = []
        for index, sample in enumerate(progress(samples, "Classifying")):
            picture = picture_from_file(Path(sample.path), manifest.preprocessing.size)
            features = self._backbone.features(cv2.flip(picture, 1) if mirrored else picture)
            logits[index] = heads.action.logits(heads.action.disentangle(features))
            probabilities[index] = heads.predict(features)[0]
            if not np.isfinite(probabilities[index]).all():
                raise DbmError(f"model {self.folder.path}: its output for {sample.path} is not finite")
            unfamiliar[index], blocked[index] = not heads.gate.accepts(features), bool(blockage(picture))
            if index in features_of:
                kept.append(features)
        order = mirrored_order(self.actions) if mirrored else slice(None)
        return Outputs(samples, logits[:, order], probabilities[:, order], unfamiliar, blocked, np.array(kept))
