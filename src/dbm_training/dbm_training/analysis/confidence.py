"""The CARING paper's calibration scores: for all classes, the common and the rare half, each class and each view."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.metrics import frame_scores, reliability
from dbm_training.data.manifest import Dataset


def class_frequencies(data: Dataset, classes: Sequence[str]) -> Array:
    """A class is rare if training saw little of it. Without train rows, all rows stand in for them."""
    counts = Counter(sample.action for sample in data.split("train") or data.samples)
    return np.array([counts[name] for name in classes])


def calibration_scores(
    methods: Mapping[str, Array], labels: Array, classes: Sequence[str], views: Array | None, frequencies: Array
) -> dict[str, Any]:
    """`methods` holds each method's probabilities. `frequencies`, one for each class, tell common from rare."""
    present = np.unique(labels)
    by_frequency = present[np.argsort(-frequencies[present].astype(float), kind="stable")]
    common = by_frequency[: (len(present) + 1) // 2]
    is_common = np.isin(labels, common)
    halves = {"all": np.ones(len(labels), bool), "common": is_common, "rare": ~is_common}

    def scores(rows: Array) -> dict[str, Any]:
        each = {method: frame_scores(probabilities[rows], labels[rows]) for method, probabilities in methods.items()}
        return {"frames": int(rows.sum()), "methods": each}

    def bins(probabilities: Array, rows: Array) -> dict[str, list[float]]:
        columns = reliability(probabilities[rows], labels[rows])
        return {name: column.tolist() for name, column in zip(("frames", "confidence", "right"), columns, strict=True)}

    halves = {name: rows for name, rows in halves.items() if rows.any()}
    return {
        "common_classes": [classes[label] for label in common],
        "groups": {name: scores(rows) for name, rows in halves.items()},
        "classes": {classes[label]: scores(labels == label) for label in present},
        "views": {} if views is None else {view: scores(views == view) for view in np.unique(views).tolist()},
        "bins": {
            name: {method: bins(probabilities, rows) for method, probabilities in methods.items()}
            for name, rows in halves.items()
        },
    }
