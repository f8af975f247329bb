"""Vehicle speed, as the bands that the alert table speaks of."""

import math
from collections.abc import Sequence
from enum import IntEnum
from functools import reduce
from typing import Any

from dbm_perception.errors import DbmError
from dbm_perception.monitor.settings import SpeedSettings

USUAL_SPEED_FIELDS = ("twist.linear.x", "twist.twist.linear.x", "longitudinal_velocity", "linear.x", "data")
"""Of TwistStamped, Odometry, Autoware's VelocityReport, Twist, and a plain float."""
_KMH_PER_MPS = 3.6
_MAX_SPEED = 150.0
"""In m/s. Beyond lies the huge number by which a vehicle bus says "invalid"."""


class Band(IntEnum):
    STANDSTILL = 0
    CRAWLING = 1
    TOWN = 2
    FAST = 3
    """Also where the speed is unknown."""


def number_in(message: Any, paths: Sequence[str]) -> float:
    """The number at the first of the dotted paths that this message has."""
    for path in paths:
        value = reduce(lambda part, name: getattr(part, name, None), path.split("."), message)
        if isinstance(value, (int, float)):
            return float(value)
    raise DbmError(f"{type(message).__name__} has no number at {' or '.join(paths)}")


def speed_in(message: Any, settings: SpeedSettings) -> float:
    """In m/s."""
    return number_in(message, [settings.field] if settings.field else USUAL_SPEED_FIELDS) * settings.scale


class Speedometer:
    def __init__(self, settings: SpeedSettings) -> None:
        self._settings = settings
        self._speed = math.nan
        self._arrival = -math.inf
        self._band = Band.STANDSTILL

    def update(self, speed: float, now: float) -> None:
        """A speed in m/s; reversing counts as moving."""
        was_known = not math.isnan(self.speed(now))
        self._speed, self._arrival = abs(speed) if abs(speed) <= _MAX_SPEED else math.nan, now
        settings = self._settings
        kmh = round(self._speed * _KMH_PER_MPS, 1)  # 13.88 m/s is meant as 50 km/h
        edges = {
            Band.CRAWLING: settings.standstill_kmh,
            Band.TOWN: settings.town_kmh,
            Band.FAST: settings.fast_kmh,
        }
        reached = Band.STANDSTILL
        for band, edge in edges.items():
            slack = min(settings.hysteresis_kmh, edge / 2) if was_known and self._band >= band else 0.0
            if kmh >= edge - slack:
                reached = band
        self._band = reached

    def speed(self, now: float) -> float:
        """In m/s; NaN if unknown."""
        return self._speed if now - self._arrival <= self._settings.timeout else math.nan

    def band(self, now: float) -> Band:
        return Band.FAST if math.isnan(self.speed(now)) else self._band
