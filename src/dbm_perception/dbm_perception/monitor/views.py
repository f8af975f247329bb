"""What the monitor knows of one camera. Freshness goes by arrival, never by the frame's stamp."""

import math
from typing import NamedTuple

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.prediction import Prediction
from dbm_perception.model.probability import flatness
from dbm_perception.monitor.fusion import MAX_FLATNESS
from dbm_perception.settings import Settings
from dbm_perception.status import Status

_CLOCK_DRIFT = 0.01
"""Seconds a second by which a camera's clock may run slow without the view counting as late."""


class Sight(NamedTuple):
    """What a view shows, and which frame that comes from."""

    status: Status
    probabilities: Array | None = None
    stamp: int = 0
    arrival: float = -math.inf


class DelayWatch:
    """Finds a delay between stamp and arrival that keeps growing. A constant offset is only another clock."""

    def __init__(self, max_growth: float, timeout: float) -> None:
        self._max_growth, self._timeout = max_growth, timeout
        self._stamp, self._arrival = 0.0, -math.inf
        self._least_delay = math.inf

    def is_late(self, stamp: float, arrival: float) -> bool:
        waited, delay = arrival - self._arrival, arrival - stamp
        # Stamps that stand still or jump, or a pause, make earlier delays meaningless.
        continuous = 0 < stamp - self._stamp < self._max_growth and 0 <= waited <= self._timeout
        self._least_delay = min(delay, self._least_delay + _CLOCK_DRIFT * waited) if continuous else delay
        self._stamp, self._arrival = stamp, arrival
        return delay - self._least_delay > self._max_growth


class View:
    def __init__(self, action_count: int, settings: Settings) -> None:
        self._action_count = action_count
        self._timeout, self._frozen_after, self._gap = settings.view_timeout, settings.frozen_after, settings.alerts.gap
        self._delay = DelayWatch(settings.max_delay_growth, settings.view_timeout)
        self._heard = -math.inf
        self._newest = self._telling = Sight(Status.NO_FRAMES)
        self._bridged_until = -math.inf

    def observe(self, prediction: Prediction, stamp: int, now: float, steady: float) -> None:
        status, probabilities = prediction.status, prediction.probabilities
        if status == Status.NO_FRAMES:
            return  # silence shows by itself, and a second classifier may be getting this camera
        self._heard = steady
        if prediction.repeated and status != Status.FROZEN:
            return
        if status in (Status.OK, Status.UNFAMILIAR):
            status = self._problem(probabilities) or status
            if self._delay.is_late(stamp / 1e9, now) and status == Status.OK:
                status = Status.LATE
        if status not in (Status.OK, Status.UNFAMILIAR, Status.LATE):
            probabilities = None
        sight = Sight(status, probabilities, stamp, self._newest.arrival if status == Status.FROZEN else steady)
        if status == Status.OK and probabilities is not None and flatness(probabilities) <= MAX_FLATNESS:
            self._telling = sight
        elif self._newest is self._telling:
            self._bridged_until = min(steady + self._gap, self._telling.arrival + self._timeout)
        self._newest = sight

    def _problem(self, probabilities: Array | None) -> Status | None:
        if probabilities is None:
            return Status.BAD_FRAME
        if len(probabilities) != self._action_count:
            return Status.WRONG_MODEL
        is_distribution = probabilities.min() >= 0 and abs(float(np.sum(probabilities)) - 1) < 0.01
        return None if is_distribution else Status.BAD_FRAME

    def sight(self, steady: float) -> Sight:
        """A moment of frames that tell nothing is passed over, as if they had been dropped."""
        sight = self._telling if steady < self._bridged_until else self._newest
        if steady - self._heard > self._timeout:
            return Sight(Status.NO_FRAMES, arrival=sight.arrival)
        # Heard, yet without a new frame, so only repeats are coming.
        if sight.status in (Status.OK, Status.NO_FRAMES) and steady - sight.arrival > self._frozen_after:
            return Sight(Status.FROZEN, arrival=sight.arrival)
        return sight
