"""Scoring a model on data whose labels are coarser than its actions, or have other names."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.errors import DbmError
from dbm_perception.model.metrics import expected_calibration_error
from dbm_training.data.manifest import Sample

COARSER_ACTIONS = {
    "operating_gps": "adjusting_radio",
    "eating_drinking_left": "eating_drinking",
    "eating_drinking_right": "eating_drinking",
    "looking_right": "talking_to_passenger",
}
"""Each applies only to data that lacks the first action and has the second."""
NO_LABEL = -1


class LabelMapping:
    """Each of the model's actions counts as one class: a label of the data, or else itself, which is never right."""

    def __init__(
        self, model_actions: Sequence[str], data_actions: Collection[str], own: Mapping[str, str] | None = None
    ) -> None:
        for action, label in (own or {}).items():
            if action not in model_actions:
                raise DbmError(f"--map: the model has no action '{action}' (it has {', '.join(model_actions)})")
            if label not in (action, *data_actions):
                raise DbmError(f"--map: the data has no action '{label}' (it has {', '.join(sorted(data_actions))})")
        built_in = {
            fine: coarse
            for fine, coarse in COARSER_ACTIONS.items()
            if fine not in data_actions and coarse in data_actions
        }
        known = {**built_in, **(own or {})}
        targets = {action: known.get(action, action) for action in model_actions}
        self.renamed = {action: label for action, label in targets.items() if action != label}
        self.classes = list(dict.fromkeys(targets.values()))
        self._class_of = np.array([self.classes.index(label) for label in targets.values()])

    def labels(self, samples: Sequence[Sample]) -> Array:
        """Indices into `classes`; NO_LABEL where none of the model's actions counts as the sample's."""
        index = {name: position for position, name in enumerate(self.classes)}
        labels = np.array([index.get(sample.action, NO_LABEL) for sample in samples])
        if (labels == NO_LABEL).all():
            raise DbmError(
                f"the model knows none of the actions {', '.join(sorted({sample.action for sample in samples}))}: "
                "pair them with --map MODEL_ACTION=DATA_ACTION"
            )
        return labels

    def right(self, samples: Sequence[Sample]) -> Array:
        """(samples, actions): which of the model's actions count as each sample's."""
        right: Array = self.labels(samples)[:, None] == self._class_of
        return right

    def answers(self, probabilities: Array, top: int = 1) -> Array:
        """(frames, top) classes of the likeliest actions, chosen among all that the model has."""
        answers: Array = self._class_of[np.argsort(-probabilities, axis=1, kind="stable")[:, :top]]
        return answers

    def accuracy(self, probabilities: Array, labels: Array, top: int = 1) -> float:
        return float((self.answers(probabilities, top) == labels[:, None]).any(axis=1).mean())

    def summed(self, probabilities: Array) -> Array:
        summed: Array = probabilities @ np.eye(len(self.classes))[self._class_of]
        return summed

    def summed_logits(self, logits: Array) -> Array:
        """The logits whose softmax is the summed softmax of these."""
        columns = [logits[:, self._class_of == index] for index in range(len(self.classes))]
        return np.stack([np.logaddexp.reduce(column, axis=1) for column in columns], axis=1)

    def accuracy_and_ece(self, probabilities: Array, labels: Array) -> dict[str, float]:
        return {
            "accuracy": self.accuracy(probabilities, labels),
            "ece": expected_calibration_error(self.summed(probabilities), labels),
        }
