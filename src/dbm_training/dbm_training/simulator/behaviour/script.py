"""What happens when in a drive: the driver's actions and the car's speed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import DRIVER_100_ACTIONS, NORMAL_DRIVING, SIDE_GLANCES, YAWNING
from dbm_training.simulator.chance import chance, pick

# Durations in seconds.
_ATTENTIVE = (5.0, 18.0)
_MIRROR_CHECK = (0.7, 1.4)
_SHORT_DISTRACTION, _LONG_DISTRACTION = (1.5, 5.0), (6.5, 14.0)
_DISTRACTION_SHARE = 0.4  # of the interruptions of normal driving; the others are mirror checks
_DISTRACTIONS = tuple(action for action in DRIVER_100_ACTIONS if action != NORMAL_DRIVING)

# Speeds in m/s.
_STANDSTILL, _TOWN, _OPEN_ROAD = (0.0, 0.0), (7.0, 13.0), (17.0, 33.0)
_ACCELERATION = 2.0  # m/s²


class Episode(NamedTuple):
    start: float
    end: float
    action: str


def random_script(rng: Generator, seconds: float) -> list[Episode]:
    """Mostly normal driving, with mirror checks and now and then a distraction."""
    interruptions, time = [], rng.uniform(*_ATTENTIVE)
    while time < seconds:
        if chance(rng, _DISTRACTION_SHARE):
            action = pick(rng, _DISTRACTIONS)
            duration = _LONG_DISTRACTION if action != YAWNING and chance(rng, 0.5) else _SHORT_DISTRACTION
        else:
            action, duration = pick(rng, SIDE_GLANCES), _MIRROR_CHECK
        end = min(time + rng.uniform(*duration), seconds)
        interruptions.append((time, end, action))
        time = end + rng.uniform(*_ATTENTIVE)
    return complete_script(interruptions, seconds)


def complete_script(script: Sequence[tuple[float, float, str]], seconds: float) -> list[Episode]:
    """The episodes in order, with normal driving wherever the script says nothing."""
    episodes, time = [], 0.0
    for start, end, action in sorted(script):
        if action not in DRIVER_100_ACTIONS:
            raise DbmError(f"the simulator has no action '{action}'; it has {', '.join(DRIVER_100_ACTIONS)}")
        if not time <= start < end <= seconds:
            raise DbmError(
                f"'{action}' from {start:g} to {end:g} s is empty, overlaps another action, "
                f"or lies outside the drive's {seconds:g} s"
            )
        if start > time:
            episodes.append(Episode(time, start, NORMAL_DRIVING))
        episodes.append(Episode(start, end, action))
        time = end
    if time < seconds:
        episodes.append(Episode(time, seconds, NORMAL_DRIVING))
    return episodes


def speeds(rng: Generator, times: Array, *, stop_and_go: bool) -> Array:
    """The speed at each time: stretches of steady speed, joined by gentle acceleration."""
    corners = [(0.0, rng.uniform(*_OPEN_ROAD))]
    while corners[-1][0] <= times[-1]:
        time, speed = corners[-1]
        time += rng.uniform(10, 35) if speed else rng.uniform(4, 12)
        band = pick(rng, [_STANDSTILL, _TOWN, _OPEN_ROAD], [2, 3, 5]) if stop_and_go else _OPEN_ROAD
        target = rng.uniform(*band)
        corners += [(time, speed), (time + abs(target - speed) / _ACCELERATION, target)]
    corner_times, corner_speeds = np.array(corners).T
    steady = np.interp(times, corner_times, corner_speeds)
    return np.asarray(steady * rng.normal(1, 0.003, len(times)))
