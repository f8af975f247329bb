from itertools import pairwise

import numpy as np
import pytest

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import NORMAL_DRIVING, SIDE_GLANCES
from dbm_training.simulator.behaviour.motion import Motion
from dbm_training.simulator.behaviour.script import complete_script, random_script, speeds

HOUR = 3600


def test_a_random_hour_is_mostly_normal_with_mirror_checks_and_long_distractions():
    script = random_script(np.random.default_rng(0), HOUR)
    assert (script[0].start, script[-1].end) == (0, HOUR)
    assert all(before.end == after.start for before, after in pairwise(script))
    assert sum(end - start for start, end, action in script if action == NORMAL_DRIVING) > 0.7 * HOUR
    assert any(action in SIDE_GLANCES and end - start < 1.5 for start, end, action in script)
    assert any(action != NORMAL_DRIVING and end - start > 6 for start, end, action in script)


def test_speed_covers_stops_and_open_road_without_jumps():
    speed = speeds(np.random.default_rng(0), np.arange(0, HOUR, 0.1), stop_and_go=True)
    assert speed.min() == 0
    assert speed.max() > 25
    assert np.abs(np.diff(speed)).max() < 1


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([(0, 1, "juggling")], "no action 'juggling'"),
        ([(0, 3, "yawning"), (2, 4, "sleeping")], "'sleeping' from 2 to 4 s"),
        ([(8, 11, "yawning")], "outside the drive's 10 s"),
    ],
)
def test_a_bad_script_is_refused(script, cause):
    with pytest.raises(DbmError, match=cause):
        complete_script(script, 10)


def test_the_head_turns_to_a_mirror_smoothly_and_comes_back(seated_drivers):
    script = complete_script([(1, 2, "looking_left")], 3)
    motion = Motion(np.random.default_rng(0), script, *seated_drivers[0])
    yaw = np.array([motion.at(time).head[0] for time in np.arange(0, 3, 0.01)])
    assert yaw[150] > 45 > max(yaw[0], yaw[-1])
    assert np.abs(np.diff(yaw)).max() < 5
