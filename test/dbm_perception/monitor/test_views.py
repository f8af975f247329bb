"""Faulty cameras and odd stamps, as the monitor judges them."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from dbm_perception.finding import Severity
from dbm_perception.model.prediction import Prediction
from dbm_perception.monitor.health import views_finding
from dbm_perception.monitor.outputs import Availability, Cause, Level, State
from dbm_perception.status import Status
from support.stories import COVERED, FLAT, NORMAL, SILENT, TEXTING, Drive, seeing

TWO = ("side", "front")
ATTENTIVE, DISTRACTED = seeing(normal_driving=0.97), seeing(texting_right=0.97)
DEGRADED_WITHIN, FROZEN_WITHIN = 1.0, 3.0
FAULTS = {
    "stops": (SILENT, Status.NO_FRAMES),
    "is reported silent": (Prediction(Status.NO_FRAMES), Status.NO_FRAMES),
    "is covered": (COVERED, Status.BLOCKED),
    "sends rubbish": (Prediction(Status.BAD_FRAME), Status.BAD_FRAME),
    "sees a strange place": (replace(DISTRACTED, status=Status.UNFAMILIAR), Status.UNFAMILIAR),
    "repeats a frame": (replace(ATTENTIVE, repeated=True), Status.FROZEN),
    "gives no numbers": (Prediction(Status.OK), Status.BAD_FRAME),
    "gives NaN": (Prediction(Status.OK, FLAT.probabilities * np.nan), Status.BAD_FRAME),
    "gives infinities": (Prediction(Status.OK, np.resize([np.inf, -np.inf], 22)), Status.BAD_FRAME),
    "gives logits": (Prediction(Status.OK, FLAT.probabilities * 3), Status.BAD_FRAME),
    "has other actions": (Prediction(Status.OK, np.array([0.9, 0.1])), Status.WRONG_MODEL),
}
each_fault = pytest.mark.parametrize(("fault", "status"), FAULTS.values(), ids=FAULTS)


def stills(prediction, frames_each):
    return itertools.cycle([prediction, *[replace(prediction, repeated=True)] * (frames_each - 1)])


def test_before_the_first_frame_nothing_reads_as_well():
    drive = Drive(cameras=TWO)
    drive.do(SILENT, 0.1)
    assert (drive.last.state, drive.last.availability, drive.last.frame_stamp) == (State.UNKNOWN, Availability.NONE, 0)
    assert drive.last.reason == "no usable view: side no_frames, front no_frames"


@each_fault
@pytest.mark.parametrize("rate", [2, 30])
def test_one_faulty_camera_degrades_in_time_and_the_other_goes_on(fault, status, rate):
    drive = Drive(rate, cameras=TWO)
    drive.do(NORMAL, 1)
    promised = FROZEN_WITHIN if status == Status.FROZEN else DEGRADED_WITHIN

    stretch = drive.do(NORMAL, promised + 1, front=fault)

    assert stretch.until(lambda seen: seen.availability == Availability.DEGRADED) < promised
    assert {seen.views[1].status for _, seen in stretch.timed} == {Status.OK, status}
    assert stretch.states == {State.ATTENTIVE}
    assert views_finding(drive.last, ()).severity == Severity.WARN
    assert drive.do(NORMAL, 1).availabilities == {Availability.FULL}


@each_fault
def test_losing_every_camera_gives_unknown_and_then_the_notice(fault, status):
    drive = Drive(cameras=TWO)
    drive.do(NORMAL, 1)
    stretch = drive.do(fault, FROZEN_WITHIN + drive.settings.alerts.monitoring_lost)
    assert stretch.until(lambda seen: seen.state == State.UNKNOWN) < stretch.raised(Cause.MONITORING_LOST) < np.inf
    assert drive.last.reason == f"no usable view: side {status.label}, front {status.label}"


def test_a_model_with_as_many_but_other_actions_is_not_fused():
    drive = Drive()
    drive.monitor.observe("side", ATTENTIVE, 0, 0.0, 0.0, actions_id="another")
    assert drive.monitor.step(1.0, 0.0).views[0].status == Status.WRONG_MODEL


def test_a_second_classifier_that_lacks_the_camera_does_no_harm():
    stretch = Drive().do(itertools.cycle([NORMAL, Prediction(Status.NO_FRAMES)]), 2)
    assert stretch.availabilities == {Availability.FULL}


@pytest.mark.parametrize("held", [0.2, 0.5, 0.8, 1.0])
def test_a_bag_of_stills_gives_one_timely_warning(held):
    drive = Drive(30)
    frames, limits = round(held * 30), drive.settings.alerts

    before = drive.do(stills(ATTENTIVE, frames), 4)
    texting = drive.do(stills(DISTRACTED, frames), limits.long_distraction + 1.5)
    after = drive.do(stills(ATTENTIVE, frames), limits.recovery + 1)

    assert (before.states, before.levels) == ({State.ATTENTIVE}, {Level.NONE})
    assert texting.raised(Cause.LONG_DISTRACTION) == approx(limits.long_distraction, abs=0.35)
    assert after.cleared() == approx(limits.recovery, abs=0.35)
    assert State.UNKNOWN not in texting.states | after.states


def test_a_frozen_picture_neither_raises_nor_ends_a_warning():
    drive = Drive()
    limits, almost = drive.settings.alerts, drive.settings.view_timeout + 0.1
    drive.do(TEXTING, limits.long_distraction - almost)
    assert drive.do(replace(DISTRACTED, repeated=True), 5).causes == {Cause.MONITORING_LOST}

    drive.do(TEXTING, 1)
    drive.do(NORMAL, limits.recovery - almost)
    assert drive.do(replace(ATTENTIVE, repeated=True), 5).levels == {Level.WARNING}


def test_a_monitor_that_starts_on_a_frozen_picture_takes_nothing_from_it():
    drive = Drive()
    assert drive.do(replace(ATTENTIVE, repeated=True), 1).states == {State.UNKNOWN}
    assert drive.last.views[0].status == Status.FROZEN


@pytest.mark.parametrize(
    "stamp",
    [
        pytest.param(lambda now: 0, id="zero"),
        pytest.param(lambda now: 4e9 - now, id="backwards"),
        pytest.param(lambda now: now + 3600, id="an hour ahead"),
        pytest.param(lambda now: now - 0.9, id="0.9 s behind the other"),
        pytest.param(lambda now: now % 3, id="looped"),
        pytest.param(int, id="whole seconds"),
        pytest.param(lambda now: now * 0.999, id="a drifting clock"),
        pytest.param(lambda now: now - 0.05 * (now * 7 % 1), id="jittery"),
    ],
)
def test_odd_stamps_change_nothing(stamp):
    drive = Drive(cameras=TWO)
    drive.stamp = lambda camera, now: stamp(now) if camera == "front" else now
    stretch = drive.do(TEXTING, 8)
    assert stretch.availabilities == {Availability.FULL}
    assert stretch.raised(Cause.LONG_DISTRACTION) == approx(drive.settings.alerts.long_distraction, abs=0.1)


def test_a_growing_delay_degrades_the_view_until_it_has_caught_up():
    drive, growth = Drive(cameras=TWO), 0.25
    drive.stamp = lambda camera, now: now - growth * drive.time * (camera == "front")
    expected = drive.settings.max_delay_growth / growth
    assert drive.do(NORMAL, 2 * expected).until(lambda seen: seen.views[1].status == Status.LATE) == approx(
        expected, rel=0.2
    )
    assert drive.last.availability == Availability.DEGRADED
    drive.stamp = lambda camera, now: now
    assert drive.do(NORMAL, 1).availabilities == {Availability.FULL}


def test_the_frame_stamp_is_that_of_the_newest_frame_used():
    drive = Drive(cameras=TWO)
    drive.stamp = lambda camera, now: {"side": 5, "front": 9}[camera]
    drive.do(NORMAL, 1)
    drive.do(NORMAL, 0.2, front=SILENT)
    assert drive.last.frame_stamp == 5 * 10**9
    assert [view.age for view in drive.last.views] == approx([0.05, 0.25])


@pytest.mark.parametrize(
    ("shown", "severity"), [("sleeping", Severity.OK), (FLAT, Severity.OK), (SILENT, Severity.ERROR)]
)
def test_diagnostics_speak_of_the_system_and_never_of_the_driver(shown, severity):
    drive = Drive()
    drive.do(shown, 8)
    assert views_finding(drive.last, ()).severity == severity
