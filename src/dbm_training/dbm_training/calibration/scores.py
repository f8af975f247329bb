"""How a finished model does on a split."""

from collections.abc import Sequence
from typing import Any

from dbm_perception.model.heads import Heads
from dbm_perception.model.metrics import frame_scores
from dbm_training.calibration.features import Features


def split_scores(heads: Heads, features: Features, actions: Sequence[str]) -> dict[str, Any]:
    """Over all frames, the unfamiliar ones too."""
    labels = features.labels(actions)
    probabilities, _ = heads.predict(features.values)
    right, refused = probabilities.argmax(axis=1) == labels, ~heads.gate.accepts(features.values)
    rows = {action: labels == index for index, action in enumerate(actions) if index in labels}
    return {
        "frames": len(labels),
        **{name: round(value, 4) for name, value in frame_scores(probabilities, labels).items()},
        "unfamiliar": round(float(refused.mean()), 4),
        "recall_by_action": {action: round(float(right[row].mean()), 4) for action, row in rows.items()},
        "unfamiliar_by_action": {action: round(float(refused[row].mean()), 4) for action, row in rows.items()},
    }
