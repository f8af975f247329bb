"""What holds for any drive at all."""

import itertools
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from dbm_perception.monitor.outputs import Availability, Cause, Level, State
from dbm_perception.status import Status
from support.stories import COVERED, FLAT, GLANCE, NORMAL, PHONE, SILENT, SLEEPING, TEXTING, YAWNING, Drive, seeing

ATTENTIVE = seeing(normal_driving=0.97)
NO_EVIDENCE = [COVERED, SILENT, FLAT, replace(ATTENTIVE, repeated=True), replace(ATTENTIVE, status=Status.UNFAMILIAR)]
ACTIONS = [NORMAL, TEXTING, GLANCE, PHONE, SLEEPING, YAWNING]


def stories(shown, speeds=(None, 0, 10, 35, 100)):
    part = st.tuples(st.sampled_from(shown), st.sampled_from([0.1, 0.3, 1, 2.5, 4]), st.sampled_from(speeds))
    return st.lists(part, min_size=1, max_size=8)


def tell(drive, story):
    for shown, seconds, drive.kmh in story:
        drive.do(shown, seconds)
    return drive.history


@given(stories(ACTIONS + NO_EVIDENCE), stories(NO_EVIDENCE))
def test_no_state_outlives_its_evidence(before, blind):
    drive = Drive(rate=12.5)
    tell(drive, before)
    expiry = drive.time + drive.settings.frozen_after
    assert all(seen.state == State.UNKNOWN for time, seen in tell(drive, blind) if time > expiry)


@given(stories(ACTIONS + NO_EVIDENCE))
def test_the_outputs_agree_with_each_other(story):
    history = tell(Drive(rate=12.5), story)
    for (_, before), (_, seen) in itertools.pairwise(history):
        alert, unknown = seen.alert, seen.state == State.UNKNOWN
        assert unknown == bool(seen.reason) == (not seen.action)
        assert unknown or seen.availability != Availability.NONE
        assert (alert.level == Level.NONE) == (alert.cause == Cause.NONE) == (not alert.active_causes)
        assert alert.onset <= seen.time
        assert alert.level < Level.CRITICAL or before.alert.level >= Level.WARNING
        if unknown and seen.speed != 0:
            assert max(alert.level, Level.NOTICE) == max(before.alert.level, Level.NOTICE)


@given(stories([NORMAL, PHONE, YAWNING, *NO_EVIDENCE]))
def test_a_driver_who_watches_the_road_is_never_warned(story):
    assert all(seen.alert.level < Level.WARNING for _, seen in tell(Drive(rate=12.5), story))
