"""The scores that a model folder keeps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dbm_perception.arrays import Array
from dbm_training.analysis.mapping import LabelMapping
from dbm_training.analysis.outputs import Outputs
from dbm_training.analysis.scores import mapped_scores
from dbm_training.data.manifest import Sample

_KEPT = ("frames", "accuracy", "ece", "brier", "nll", "unfamiliar", "recall_by_action", "unfamiliar_by_action")


def _rounded(value: Any) -> Any:
    return {name: _rounded(each) for name, each in value.items()} if isinstance(value, dict) else round(value, 4)


def stored_scores(
    samples: Sequence[Sample], probabilities: Array, familiar: Array, mapping: LabelMapping
) -> dict[str, Any]:
    """Over all frames, the unfamiliar ones too."""
    outputs = Outputs(samples, np.empty(0), probabilities, ~familiar, np.zeros_like(familiar), np.empty(0))
    scores = mapped_scores(outputs, mapping.labels(samples), mapping)
    return {name: _rounded(scores[name]) for name in _KEPT}
