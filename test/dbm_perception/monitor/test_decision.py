"""From doubtful, noisy predictions to a steady state."""

import itertools
import math
import random

import pytest
from pytest import approx

from dbm_perception.model.actions import Kind
from dbm_perception.model.prediction import Prediction
from dbm_perception.monitor.outputs import Availability, Cause, Level, State
from dbm_perception.status import Status
from support.stories import COVERED, FLAT, NORMAL, PHONE, SILENT, TEXTING, Drive, seeing

UNWEIGHTED = {"attentive_weight": 1}


def with_slips(action, slips, seed):
    """About one frame in ten is a slip."""
    chance = random.Random(seed)
    while True:
        yield from [action] * chance.randint(4, 14)
        yield chance.choice(slips)


@pytest.mark.parametrize("rate", [5, 15, 30])
def test_an_occasional_wrong_flat_or_lost_frame_changes_nothing(rate):
    drive = Drive(rate)
    slips = [FLAT, SILENT, COVERED, Prediction(Status.BAD_FRAME), Prediction(Status.UNFAMILIAR, FLAT.probabilities)]
    limits = drive.settings.alerts

    normal = drive.do(with_slips(NORMAL, [*slips, TEXTING], rate), limits.window)
    texting = drive.do(with_slips(TEXTING, [*slips, NORMAL], rate), limits.long_distraction + 1)
    after = drive.do(with_slips(NORMAL, [*slips, TEXTING], rate), limits.recovery + 1)

    assert (normal.states, normal.levels) == ({State.ATTENTIVE}, {Level.NONE})
    assert normal.availabilities == {Availability.FULL}
    assert texting.raised(Cause.LONG_DISTRACTION) == approx(limits.long_distraction, abs=0.4)
    assert after.cleared() == approx(limits.recovery, abs=0.4)
    assert State.UNKNOWN not in texting.states | after.states


@pytest.mark.parametrize("rate", [10, 30])
def test_a_phone_that_is_briefly_taken_for_a_cup_still_warns_in_time(rate):
    drive = Drive(rate)
    stretch = drive.repeat(3, (TEXTING, 1.4), ("eating_drinking_right", 0.5))
    assert stretch.raised(Cause.LONG_DISTRACTION) == approx(drive.settings.alerts.long_distraction, abs=0.7)


def test_dialling_and_then_phoning_raises_no_warning():
    drive = Drive()
    stretch = drive.repeat(1, (NORMAL, 1), (TEXTING, drive.settings.alerts.long_distraction - 0.2), (PHONE, 5))
    assert stretch.levels == {Level.NONE}


def test_a_hesitant_model_still_warns_in_time():
    drive = Drive()
    drive.do(seeing(normal_driving=0.6, texting_right=0.3), 3)
    stretch = drive.do(seeing(texting_right=0.55, texting_left=0.4, normal_driving=0.02), 5)
    assert stretch.raised(Cause.LONG_DISTRACTION) == approx(drive.settings.alerts.long_distraction, abs=drive.slack)


@pytest.mark.parametrize("weight", [1, 100])
def test_a_flat_distribution_is_unknown_however_common_attention_is(weight):
    drive = Drive(decision={"attentive_weight": weight})
    assert drive.do(FLAT, 3).states == {State.UNKNOWN}
    assert (drive.last.reason, drive.alert.cause) == ("the model is unsure", Cause.MONITORING_LOST)
    drive.do(NORMAL, 3)
    assert drive.do(FLAT, 1).until(lambda seen: seen.state == State.UNKNOWN) <= drive.settings.alerts.gap + 0.1


def test_views_that_disagree_for_a_moment_are_not_unknown_but_those_that_go_on_are():
    drive = Drive(cameras=("side", "front"))
    dispute = {"side": seeing(texting_right=0.6), "front": seeing(normal_driving=0.6)}
    gap = drive.settings.alerts.gap
    drive.do(NORMAL, 1)

    assert drive.do(None, gap / 2, **dispute).states == {State.ATTENTIVE}
    assert State.UNKNOWN not in drive.do(TEXTING, 1).states
    assert drive.do(None, 1, **dispute).until(lambda seen: seen.state == State.UNKNOWN) == approx(gap, abs=0.1)


def test_probability_is_summed_by_kind():
    drive = Drive(decision=UNWEIGHTED)
    drive.do(seeing(normal_driving=0.3, texting_left=0.25, texting_right=0.24, looking_down=0.21), 1)
    assert (drive.last.state, drive.last.action) == (State.DISTRACTED, "texting_left")
    assert (drive.last.confidence, drive.last.distraction_probability) == approx((0.25, 0.7))


@pytest.mark.parametrize(("before", "state"), [(NORMAL, State.ATTENTIVE), (TEXTING, State.DISTRACTED)])
def test_between_the_thresholds_the_state_stays(before, state):
    drive = Drive(decision=UNWEIGHTED)
    drive.do(before, 1)
    wavering = (
        (seeing(normal_driving=0.55, texting_right=0.45), 1),
        (seeing(normal_driving=0.45, texting_right=0.55), 1),
    )
    assert drive.repeat(2, *wavering).states == {state}


def test_a_change_of_state_does_not_pass_through_unknown():
    drive = Drive(30, decision=UNWEIGHTED)
    drive.do(seeing(texting_right=0.7, phone_call_right=0.25), 1)
    assert drive.do(seeing(normal_driving=0.7, phone_call_right=0.25), 2).states == {State.DISTRACTED, State.ATTENTIVE}


@pytest.mark.parametrize(("weight", "state"), [(1, State.DISTRACTED), (5, State.ATTENTIVE)])
def test_the_weight_of_attention_decides_but_leaves_the_confidence(weight, state):
    drive = Drive(decision={"attentive_weight": weight})
    drive.do(seeing(normal_driving=0.3, texting_right=0.7), 1)
    assert drive.last.state == state
    assert drive.last.confidence == approx(0.3 if state == State.ATTENTIVE else 0.7)


def test_a_kind_that_the_model_cannot_see_is_nan():
    drive = Drive(actions=(NORMAL, TEXTING))
    drive.do(NORMAL, 1)
    unseen = {kind for kind, value in drive.last.kind_probabilities.items() if math.isnan(value)}
    assert unseen == {Kind.HANDS_BUSY, Kind.DROWSY}


def test_distracted_for_counts_from_the_onset_across_kinds():
    drive = Drive()
    drive.repeat(1, (NORMAL, 1), (TEXTING, 1), (PHONE, 1))
    assert drive.last.distracted_for == approx(2, abs=drive.slack)
    drive.do(NORMAL, 1)
    assert drive.last.distracted_for == 0


def test_two_views_that_agree_are_at_least_as_sure_as_the_less_sure():
    drive = Drive(cameras=("side", "front"))
    drive.do(seeing(texting_right=0.7), 1, front=seeing(texting_right=0.95))
    assert 0.7 < drive.last.fused.max() < 1


def test_a_view_that_cannot_tell_leaves_it_to_the_one_that_can():
    drive = Drive(cameras=("side", "front"))
    drive.do(seeing(texting_right=0.9), 1, front=FLAT)
    assert (drive.last.action, drive.last.confidence) == (TEXTING, approx(0.9))


def test_one_sure_but_wrong_view_does_not_veto_the_others():
    drive = Drive(cameras=("a", "b", "c", "d"), decision=UNWEIGHTED)
    drive.do(seeing(texting_right=0.9), 1, d=seeing(normal_driving=1.0))
    assert drive.last.action == TEXTING


def test_fusion_does_not_wait_for_a_slow_camera():
    drive = Drive(30, cameras=("side", "front"))
    stretch = drive.do(TEXTING, 2, front=itertools.cycle([SILENT] * 29 + [TEXTING]))
    assert stretch.states == {State.DISTRACTED}
