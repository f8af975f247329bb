"""Frame scores as running sums, which take the same memory for any length of bag."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.metrics import ECE_BINS, brier_score, negative_log_likelihood, reliability

_BATCH = 256


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


class Tally:
    """Of one view, or of the fused views."""

    def __init__(self, actions: Sequence[str]) -> None:
        self._index = {action: index for index, action in enumerate(actions)}
        self._waiting: list[tuple[Array, int]] = []
        self._confusion: Array = np.zeros((len(actions), len(actions)), int)
        self._bins: Array = np.zeros((3, ECE_BINS))
        self._losses: Array = np.zeros(2)
        self.seconds = self.usable_seconds = 0.0
        self.statuses: Counter[str] = Counter()

    def pass_time(self, seconds: float, usable: bool) -> None:
        self.seconds += seconds
        self.usable_seconds += seconds * usable

    def score(self, probabilities: Array, action: str) -> None:
        """A frame is not scored if the model does not have its action."""
        if action in self._index:
            self._waiting.append((probabilities, self._index[action]))
            if len(self._waiting) == _BATCH:
                self._settle()

    def _settle(self) -> None:
        if self._waiting:
            probabilities, labels = (np.array(column) for column in zip(*self._waiting, strict=True))
            np.add.at(self._confusion, (labels, probabilities.argmax(axis=1)), 1)
            self._bins += reliability(probabilities, labels)
            self._losses += [
                len(labels) * loss(probabilities, labels) for loss in (brier_score, negative_log_likelihood)
            ]
            self._waiting = []

    @classmethod
    def total(cls, tallies: Sequence["Tally"]) -> "Tally":
        total = cls(list(tallies[0]._index))
        for tally in tallies:
            tally._settle()
            total._confusion += tally._confusion
            total._bins += tally._bins
            total._losses += tally._losses
            total.seconds += tally.seconds
            total.usable_seconds += tally.usable_seconds
            total.statuses += tally.statuses
        return total

    def metrics(self) -> dict[str, Any]:
        self._settle()
        frames, (_, confidence, right), actions = int(self._confusion.sum()), self._bins, list(self._index)
        return {
            "accuracy": ratio(right.sum(), frames),
            "ece": ratio(np.abs(confidence - right).sum(), frames),
            "brier": ratio(self._losses[0], frames),
            "nll": ratio(self._losses[1], frames),
            "availability": ratio(self.usable_seconds, self.seconds),
            "scored_frames": frames,
            "confusion": {
                label: {action: frames for action, frames in zip(actions, row, strict=True) if frames}
                for label, row in zip(actions, self._confusion.tolist(), strict=True)
                if any(row)
            },
        }
