"""What the monitor knows of one camera. Freshness goes by arrival, never by the frame's stamp."""

import math

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.prediction import Prediction
from dbm_perception.status import Status

_CLOCK_DRIFT = 0.01
"""Seconds a second by which a camera's clock may run slow without the view counting as late."""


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
    def __init__(self, action_count: int, timeout: float, max_delay_growth: float) -> None:
        self._action_count, self._timeout = action_count, timeout
        self._delay = DelayWatch(max_delay_growth, timeout)
        self._status = Status.NO_FRAMES
        self._heard = self._new_frame = -math.inf
        self.probabilities: Array | None = None
        self.stamp = 0

    def observe(self, prediction: Prediction, stamp: int, now: float, steady: float) -> None:
        self._heard = steady
        status, probabilities = prediction.status, prediction.probabilities
        if status == Status.NO_FRAMES and self.age(steady) <= self._timeout:
            return  # a second classifier, which does not get this camera
        if prediction.repeated and status == self._status:
            return
        if status in (Status.OK, Status.UNFAMILIAR):
            status = self._problem(probabilities) or status
            if self._delay.is_late(stamp / 1e9, now) and status == Status.OK:
                status = Status.LATE
        self._status = status
        self.probabilities = probabilities if status in (Status.OK, Status.UNFAMILIAR, Status.LATE) else None
        if status not in (Status.NO_FRAMES, Status.FROZEN) and not prediction.repeated:
            self._new_frame, self.stamp = steady, stamp

    def _problem(self, probabilities: Array | None) -> Status | None:
        if probabilities is None:
            return Status.BAD_FRAME
        if len(probabilities) != self._action_count:
            return Status.WRONG_MODEL
        is_distribution = abs(float(np.sum(probabilities)) - 1) < 0.01 and probabilities.min() >= 0
        return None if is_distribution else Status.BAD_FRAME

    def age(self, steady: float) -> float:
        return steady - self._new_frame

    def status(self, steady: float) -> Status:
        if steady - self._heard > self._timeout:
            return Status.NO_FRAMES
        if self._status == Status.OK and self.age(steady) > self._timeout:
            return Status.FROZEN
        return self._status
