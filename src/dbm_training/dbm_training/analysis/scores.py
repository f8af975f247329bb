"""A model's accuracy on labelled pictures, under a label mapping."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import Precision, WheelSide
from dbm_perception.model.metrics import frame_scores
from dbm_training.analysis.mapping import NO_LABEL, LabelMapping
from dbm_training.analysis.outputs import ExportedModel, Outputs
from dbm_training.data.manifest import Sample


def model_scores(
    folder: ModelFolder,
    samples: Sequence[Sample],
    *,
    precision: Precision | None = None,
    wheel_side: WheelSide = "left",
    own_mapping: Mapping[str, str] | None = None,
    data_actions: Collection[str] | None = None,
) -> dict[str, Any]:
    """The scores of `dbm-train evaluate`, without its analyses.

    Give `data_actions` if the samples may lack some of the data's actions, or built-in mappings fill those gaps.
    """
    model = ExportedModel(folder, precision, wheel_side)
    mapping = LabelMapping(model.actions, data_actions or {sample.action for sample in samples}, own_mapping)
    labels = mapping.labels(samples)
    return mapped_scores(model.run(samples), labels, mapping)


def mapped_scores(outputs: Outputs, labels: Array, mapping: LabelMapping) -> dict[str, Any]:
    """Over all pictures that have a label, the unfamiliar and the blocked ones too."""
    scored, views = labels != NO_LABEL, outputs.views
    actions = np.array([sample.action for sample in outputs.samples])
    return {
        **_scores(outputs, labels, mapping, scored),
        "mapping": mapping.renamed,
        "left_out": dict(Counter(actions[~scored].tolist())),
        "unfamiliar_by_action": {
            action: float(outputs.unfamiliar[actions == action].mean()) for action in np.unique(actions).tolist()
        },
        "views": {
            view: _scores(outputs, labels, mapping, scored & (views == view))
            for view in np.unique(views[scored]).tolist()
        },
    }


def _scores(outputs: Outputs, all_labels: Array, mapping: LabelMapping, rows: Array) -> dict[str, Any]:
    probabilities, labels, classes = outputs.probabilities[rows], all_labels[rows], mapping.classes
    answers = mapping.answers(probabilities)[:, 0]
    confusion = {
        classes[label]: Counter(classes[answer] for answer in answers[labels == label]) for label in np.unique(labels)
    }
    return {
        "frames": len(labels),
        **frame_scores(mapping.summed(probabilities), labels),
        "accuracy": mapping.accuracy(probabilities, labels),
        "top_5": mapping.accuracy(probabilities, labels, top=5),
        "unfamiliar": float(outputs.unfamiliar[rows].mean()),
        "blocked": float(outputs.blocked[rows].mean()),
        "recall_by_action": {action: counts[action] / counts.total() for action, counts in confusion.items()},
        "confusion": {action: dict(counts) for action, counts in confusion.items()},
    }
