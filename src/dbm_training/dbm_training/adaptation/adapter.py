"""One backbone's features of the new pictures, and the heads that can be fitted on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.backbone import Backbone
from dbm_perception.model.heads import Heads
from dbm_perception.model.probability import safe_log, softmax
from dbm_training.adaptation.heads import adapted_action_head, widened_gate
from dbm_training.analysis.mapping import LabelMapping
from dbm_training.calibration.features import Features, extract, perturbed_picture, plain_picture, stray_features
from dbm_training.data.manifest import Sample
from dbm_training.training.recipe import Recipe

_PERTURBED_FRAMES, _MAX_COPIES, _STRAYS = 1600, 16, 300


@dataclass(frozen=True)
class Judged:
    samples: list[Sample]
    probabilities: Array
    familiar: Array

    def __add__(self, other: "Judged") -> "Judged":
        arrays = ((self.probabilities, other.probabilities), (self.familiar, other.familiar))
        return Judged(self.samples + other.samples, *map(np.concatenate, arrays))

    def tempered(self, factor: float) -> "Judged":
        return Judged(self.samples, softmax(safe_log(self.probabilities) / factor), self.familiar)


class Adapter:
    def __init__(self, backbone: Backbone, fitted: list[Sample], empty_seats: Sequence[str], recipe: Recipe) -> None:
        self._backbone, self._fitted, self._empty_seats, self._recipe = backbone, fitted, empty_seats, recipe
        self._plain: dict[Sample, Array] = {}

    def _plain_features(self, rows: Sequence[Sample]) -> Array:
        if new := [row for row in rows if row not in self._plain]:
            values = extract(self._backbone, new, plain_picture(self._recipe.size), "Pictures").values
            self._plain |= zip(new, values, strict=True)
        return np.array([self._plain[row] for row in rows])

    @cached_property
    def _varied(self) -> Features:
        """Perturbed copies stand for the drivers, clothes and light that were not recorded."""
        copies = self._fitted * min(_MAX_COPIES, max(1, _PERTURBED_FRAMES // len(self._fitted)))
        perturbed = extract(self._backbone, copies, perturbed_picture(self._recipe), "Perturbed pictures")
        return Features(self._fitted, self._plain_features(self._fitted)) + perturbed

    @cached_property
    def _strays(self) -> Array:
        return stray_features(self._backbone, self._fitted, self._empty_seats, self._recipe, _STRAYS)

    def fit(self, heads: Heads, mapping: LabelMapping, without: Sequence[Sample] = ()) -> Heads:
        left_out = set(without)
        used = np.array([row not in left_out for row in self._varied.samples])
        features, right = self._varied.values[used], mapping.right(self._varied.samples)[used]
        gate = widened_gate(heads.gate, features, self._strays)
        return Heads(adapted_action_head(heads.action, features, right), heads.caring, gate)

    def judge(self, heads: Heads, rows: list[Sample]) -> Judged:
        features = self._plain_features(rows)
        return Judged(rows, heads.predict(features)[0], heads.gate.accepts(features))
