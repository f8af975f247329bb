"""ROS time that jumps, stands, or runs at another pace."""

import pytest
from pytest import approx

from dbm_perception.finding import Severity
from dbm_perception.monitor.health import clock_finding
from dbm_perception.monitor.outputs import Cause, Level, State
from support.stories import NORMAL, TEXTING, Drive


@pytest.mark.parametrize("jump", [-3600, -0.5, 2.5, 3600])
def test_a_jump_either_way_resets_the_monitor(jump):
    drive = Drive()
    limit = drive.settings.alerts.long_distraction
    assert Level.WARNING in drive.do(TEXTING, limit + 1).levels

    drive.clock_offset += jump
    stretch = drive.do(TEXTING, limit + 1)

    assert stretch.until(lambda seen: seen.state == State.UNKNOWN) == stretch.cleared() == 0
    assert stretch.raised(Cause.LONG_DISTRACTION) == approx(limit, abs=drive.slack)


def test_a_clock_that_never_starts_gives_unknown_and_the_notice():
    drive = Drive()
    drive.clock_runs = False
    stretch = drive.do(NORMAL, drive.settings.alerts.monitoring_lost + 1)
    assert (stretch.states, drive.alert.cause) == ({State.UNKNOWN}, Cause.MONITORING_LOST)
    assert "/clock" in drive.last.reason
    assert clock_finding(drive.last).severity == Severity.ERROR


def test_a_pause_is_unknown_and_counts_for_nothing():
    drive = Drive()
    limit = drive.settings.alerts.long_distraction
    drive.do(TEXTING, 2)

    drive.clock_runs = False
    paused = drive.do(TEXTING, 2 * limit)
    drive.clock_runs = True
    resumed = drive.do(TEXTING, limit)

    assert paused.until(lambda seen: seen.state == State.UNKNOWN) < 1
    assert paused.causes == {Cause.MONITORING_LOST}
    assert resumed.raised(Cause.LONG_DISTRACTION) == approx(limit - 2, abs=drive.slack)


@pytest.mark.parametrize("pace", [0.5, 4])
def test_alerts_run_on_ros_time(pace):
    drive = Drive(20)
    limit = drive.settings.alerts.long_distraction
    while not drive.do(TEXTING, 0.05).causes:
        drive.clock_offset += (pace - 1) * 0.05
    assert drive.time == approx(limit / pace, abs=drive.slack)
