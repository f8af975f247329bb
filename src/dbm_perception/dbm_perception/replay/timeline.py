"""What the report draws of a bag: a fixed number of samples, however long it is."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from dbm_perception.model.actions import Kind
from dbm_perception.replay.playback import Step
from dbm_perception.status import Status

_SAMPLES = 1000
FUSED = "fused state"


class Stripe(NamedTuple):
    start: float
    end: float
    style: str
    """A kind, `unusable` or `absent`."""
    text: str


class Timeline:
    def __init__(self, duration: float, kinds: Mapping[str, Kind]) -> None:
        self.duration, self._kinds = duration, kinds
        self._times: list[float] = []
        self.lanes: dict[str, list[tuple[str, str]]] = {}
        self.confidences: list[float] = []
        self.speeds: list[float] = []
        """In km/h. Both are NaN where unknown."""

    def update(self, step: Step) -> None:
        if step.time < self.duration * len(self._times) / _SAMPLES:
            return
        snapshot = step.snapshot
        self._times.append(step.time)
        for view in snapshot.views:
            self._add(view.camera, view.action if view.status == Status.OK else "", view.status.label)
        self._add(FUSED, snapshot.action, "unknown")
        self.confidences.append(snapshot.confidence if snapshot.action else math.nan)
        self.speeds.append(snapshot.speed * 3.6)

    def _add(self, lane: str, action: str, otherwise: str) -> None:
        style = "absent" if otherwise == Status.NO_FRAMES.label else "unusable"
        self.lanes.setdefault(lane, []).append((self._kinds[action].value, action) if action else (style, otherwise))

    def stripes(self, lane: str) -> Iterator[Stripe]:
        edges, index = [*self._times, self.duration], 0
        for (style, text), run in groupby(self.lanes[lane]):
            start, index = index, index + len(list(run))
            yield Stripe(edges[start], edges[index], style, text)

    def curves(self, values: list[float]) -> list[list[tuple[float, float]]]:
        """The points, parted where values are unknown."""
        runs = groupby(zip(self._times, values, strict=True), key=lambda point: math.isnan(point[1]))
        return [list(points) for unknown, points in runs if not unknown]

    def fused_at(self, time: float) -> str:
        return self.lanes[FUSED][max(0, bisect_right(self._times, time) - 1)][1]
