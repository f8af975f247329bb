"""From fused distributions to one steady activity: smoothing, then thresholds on probability summed by kind."""

import math
from collections.abc import Mapping

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.actions import Kind
from dbm_perception.monitor.activity import Observation, activity_of
from dbm_perception.monitor.settings import DecisionSettings

_KINDS = list(Kind)
_ATTENTIVE = _KINDS.index(Kind.ATTENTIVE)
_HANDS_BUSY = _KINDS.index(Kind.HANDS_BUSY)
_HOLD = 2.0
"""In time constants of the smoothing: how long hands busy must wait to take over from eyes off the road or sleep."""
_MAX_LAG = 4.0
"""In time constants of the smoothing."""
_LAG_DECAY = 4.0
"""A kind's lead is forgotten this much faster than it grew, so one odd frame does not move its onset far."""


class Decider:
    def __init__(self, actions: Mapping[str, Kind], settings: DecisionSettings) -> None:
        self._settings = settings
        self._actions = list(actions)
        self._activities = [activity_of(action, kind) for action, kind in actions.items()]
        self._members = np.array([[kind == of_action for of_action in actions.values()] for kind in _KINDS], float)
        self._visible = [kind in actions.values() for kind in _KINDS]
        self._weights = np.where(self._members[_ATTENTIVE], settings.attentive_weight, 1.0)
        # Row 0 is the plain average, which confidence is read from; row 1 is weighted for the decision.
        self._smoothed: Array | None = None
        self._newest: Array | None = None
        self._by_kind = [0.0] * len(_KINDS)
        self._leading_for = [0.0] * len(_KINDS)
        self._leader: int | None = None
        self._kind: int | None = None
        self._unseen_for = 0.0
        """Since the present kind last led."""
        self._blind_for = 0.0

    def kind_probabilities(self) -> dict[Kind, float]:
        """Those that the last decision used; NaN for a kind that the model cannot see, and for all when blind."""
        seen = self._newest is not None
        return {kind: self._by_kind[i] if seen and self._visible[i] else math.nan for i, kind in enumerate(_KINDS)}

    def update(self, fused: Array | None, seconds: float) -> Observation:
        """`fused` is the evidence from now on, or None; the one before it has held for `seconds`."""
        self._age(seconds)
        if fused is None:
            self._newest = self._leader = None
            return Observation()
        weighted = fused * self._weights
        self._newest = np.array((fused, weighted / weighted.sum()))
        newest_by_kind = self._members @ self._newest[1]
        self._leader = int(newest_by_kind.argmax())
        if self._smoothed is None or not self._settings.smoothing:
            self._smoothed = self._newest
        self._by_kind = (self._members @ self._smoothed[1]).tolist()
        kind = self._held_against_busy_hands(self._choose_kind())
        is_new, self._kind = kind != self._kind, kind
        lag = max(0.0, self._leading_for[kind] - seconds) if is_new else 0.0
        action = int((self._smoothed[0] * self._members[kind]).argmax())
        confidence = float(self._smoothed[0, action])
        ongoing = self._leader == kind or bool(newest_by_kind[kind] >= self._settings.leave)
        return Observation(self._activities[action], self._actions[action], confidence, lag, ongoing)

    def _age(self, seconds: float) -> None:
        if self._newest is None or self._smoothed is None:
            self._blind_for += seconds
            if self._blind_for > self._settings.smoothing:  # too old to average with what comes next
                self._smoothed = self._kind = None
                self._leading_for = [0.0] * len(_KINDS)
            return
        self._blind_for = 0.0
        self._unseen_for = 0.0 if self._leader == self._kind else self._unseen_for + seconds
        if self._settings.smoothing:
            kept = math.exp(-seconds / self._settings.smoothing)
            self._smoothed = self._newest + kept * (self._smoothed - self._newest)
        longest = _MAX_LAG * self._settings.smoothing
        self._leading_for = [
            min(longest, time + seconds) if kind == self._leader else max(0.0, time - seconds * _LAG_DECAY)
            for kind, time in enumerate(self._leading_for)
        ]

    def _held_against_busy_hands(self, kind: int) -> int:
        """A phone is easily taken for a cup, and nobody swaps the two for half a second."""
        if kind != _HANDS_BUSY or self._kind is None or self._kind == _ATTENTIVE:
            return kind
        held = self._leader == self._kind or self._unseen_for < _HOLD * self._settings.smoothing
        return self._kind if held else kind

    def _choose_kind(self) -> int:
        by_kind, settings = self._by_kind, self._settings
        best = max(range(len(_KINDS)), key=by_kind.__getitem__)
        if by_kind[best] >= settings.enter:
            return best
        if self._kind is not None and by_kind[self._kind] >= settings.leave:
            return self._kind
        # No kind is sure: attentive must outweigh all the others together, or the likeliest of those serves.
        if by_kind[_ATTENTIVE] > max(0.5, settings.leave):
            return _ATTENTIVE
        return max((kind for kind in range(len(_KINDS)) if kind != _ATTENTIVE), key=by_kind.__getitem__)
