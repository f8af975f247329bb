"""The alert table and its rules, as driver stories."""

import math

import pytest
from pytest import approx

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import DRIVER_100_ACTIONS, kinds_of
from dbm_perception.monitor.outputs import Cause, Level, State
from dbm_perception.monitor.policy import impossible_causes
from dbm_perception.monitor.settings import AlertSettings
from dbm_perception.schema import plain
from support.stories import COVERED, EPOCH, GLANCE, NORMAL, PHONE, SLEEPING, TEXTING, YAWNING, Drive

LIMITS = AlertSettings()
TOWN, CRAWL = 35, 10
QUIET = {Level.NONE}
SHORT_LOOK, SHORT_RETURN = 0.6 * LIMITS.long_distraction, LIMITS.recovery / 2


def settled(drive):
    drive.do(NORMAL, LIMITS.recovery + 1)
    return drive


@pytest.fixture(params=[2, 5, 10, 30], ids="{}Hz".format)
def any_rate(request):
    return settled(Drive(request.param))


@pytest.fixture
def drive():
    return settled(Drive(rate=20))


@pytest.fixture
def warned(drive):
    drive.do(TEXTING, LIMITS.long_distraction + 0.5)
    assert drive.alert.level == Level.WARNING
    return drive


def test_the_default_times_are_those_of_the_table():
    table = {"long_distraction": 3.5, "long_distraction_town": 6, "repeated_distraction": 10, "window": 30}
    table |= {"hands_busy": 10, "sleep": 3, "unresponsive": 3, "monitoring_lost": 2, "monitoring_patchy": 10}
    assert (table | {"blind_cause": 10, "recovery": 2, "gap": 0.3}).items() <= plain(LIMITS).items()


@pytest.mark.parametrize(
    ("action", "kmh", "limit", "cause", "level"),
    [
        (TEXTING, 50, LIMITS.long_distraction, Cause.LONG_DISTRACTION, Level.WARNING),
        (TEXTING, None, LIMITS.long_distraction, Cause.LONG_DISTRACTION, Level.WARNING),
        (TEXTING, 20, LIMITS.long_distraction_town, Cause.LONG_DISTRACTION, Level.WARNING),
        (GLANCE, TOWN, LIMITS.long_distraction_town, Cause.LONG_DISTRACTION, Level.WARNING),
        (PHONE, 20, LIMITS.hands_busy, Cause.HANDS_BUSY, Level.NOTICE),
        (SLEEPING, 3, LIMITS.sleep, Cause.SLEEP, Level.WARNING),
        (SLEEPING, 100, LIMITS.sleep, Cause.SLEEP, Level.WARNING),
    ],
)
def test_each_alert_comes_its_time_after_the_onset(any_rate, action, kmh, limit, cause, level):
    drive = any_rate
    drive.kmh = kmh
    drive.do(NORMAL, 2)
    onset = EPOCH + drive.time

    stretch = drive.do(action, limit + 1)

    assert stretch.raised(cause) == approx(limit, abs=0.15)
    assert (drive.alert.level, drive.alert.active_causes, drive.alert.action) == (level, (cause,), action)
    assert drive.alert.onset == approx(onset, abs=0.15)


@pytest.mark.parametrize("smoothing", [0, 0.5, 2])
def test_smoothing_does_not_delay_a_warning(smoothing):
    stretch = settled(Drive(decision={"smoothing": smoothing})).do(TEXTING, LIMITS.long_distraction + 1)
    assert stretch.raised(Cause.LONG_DISTRACTION) == approx(LIMITS.long_distraction, abs=0.1)


def test_a_look_that_ends_just_in_time_is_not_drawn_out_by_smoothing(drive):
    assert drive.repeat(1, (TEXTING, LIMITS.long_distraction - 0.1), (NORMAL, 2)).levels == QUIET


@pytest.mark.parametrize(("kmh", "action"), [(CRAWL, TEXTING), (CRAWL, PHONE), (0, TEXTING), (0, SLEEPING)])
def test_a_queue_or_a_red_light_gives_the_state_but_no_alert(drive, kmh, action):
    drive.kmh = kmh
    assert drive.do(action, LIMITS.hands_busy + 2).levels == QUIET
    assert drive.last.state == (State.DROWSY if action == SLEEPING else State.DISTRACTED)


def test_time_at_a_crawl_does_not_count_once_the_queue_moves(drive):
    drive.kmh = CRAWL
    drive.do(TEXTING, LIMITS.repeated_distraction + 1)
    drive.kmh = TOWN
    stretch = drive.do(TEXTING, LIMITS.long_distraction_town + 1)
    assert stretch.until(lambda seen: seen.alert.level) == approx(LIMITS.long_distraction_town, abs=drive.slack)


def test_speeding_up_brings_the_shorter_time(drive):
    drive.kmh = TOWN
    assert drive.do(TEXTING, LIMITS.long_distraction + 1).levels == QUIET
    drive.kmh = 60
    assert drive.do(TEXTING, 1).raised(Cause.LONG_DISTRACTION) == 0


def test_short_looks_add_up(any_rate):
    look, pause = 2, 1
    stretch = any_rate.repeat(1, (TEXTING, 1), (NORMAL, pause), *[(TEXTING, look), (NORMAL, pause)] * 5)
    pauses = math.ceil((LIMITS.repeated_distraction - 1) / look) * pause
    assert stretch.causes == {Cause.REPEATED_DISTRACTION}
    assert stretch.raised(Cause.REPEATED_DISTRACTION) == approx(LIMITS.repeated_distraction + pauses, abs=0.2)


def test_looks_older_than_the_window_are_forgotten(drive):
    pause = 0.9 * LIMITS.recovery
    look = 0.8 * pause * LIMITS.repeated_distraction / (LIMITS.window - LIMITS.repeated_distraction)
    stretch = drive.repeat(25, (TEXTING, look), (NORMAL, pause))
    assert State.DISTRACTED in stretch.states
    assert stretch.levels == QUIET


@pytest.mark.parametrize(("pause", "warns"), [(LIMITS.recovery - 0.2, True), (LIMITS.recovery + 0.2, False)])
def test_a_good_look_at_the_road_empties_the_window(drive, pause, warns):
    assert (Cause.REPEATED_DISTRACTION in drive.repeat(6, (TEXTING, SHORT_LOOK), (NORMAL, pause)).causes) == warns


def test_standstill_empties_the_window(drive):
    for _ in range(3):
        drive.kmh = 100
        assert drive.repeat(3, (TEXTING, SHORT_LOOK), (NORMAL, SHORT_RETURN)).levels == QUIET
        drive.kmh = 0
        drive.do(TEXTING, 0.5)


def test_nodding_off_again_and_again_warns(drive):
    stretch = drive.repeat(5, (SLEEPING, 0.8 * LIMITS.sleep), (NORMAL, SHORT_RETURN))
    assert stretch.causes == {Cause.REPEATED_DISTRACTION}
    assert drive.alert.action == SLEEPING


@pytest.mark.parametrize(("gap", "resets"), [(0.8 * LIMITS.gap, False), (2 * LIMITS.gap, True)])
def test_a_gap_resets_the_timer_only_if_it_is_long(drive, gap, resets):
    stretch = drive.repeat(1, (TEXTING, SHORT_LOOK), (NORMAL, gap), (TEXTING, LIMITS.long_distraction + 0.5))
    restart = SHORT_LOOK + gap if resets else 0
    assert stretch.raised(Cause.LONG_DISTRACTION) == approx(restart + LIMITS.long_distraction, abs=drive.slack)


def test_changing_from_one_distraction_to_another_keeps_the_timer(drive):
    stretch = drive.repeat(2, ("adjusting_radio", 1), (TEXTING, 1))
    assert stretch.raised(Cause.LONG_DISTRACTION) == approx(LIMITS.long_distraction, abs=drive.slack)


@pytest.mark.parametrize(("action", "limit"), [(TEXTING, LIMITS.long_distraction), (SLEEPING, LIMITS.sleep)])
def test_an_ignored_warning_turns_critical(any_rate, action, limit):
    stretch = any_rate.do(action, limit + LIMITS.unresponsive + 1)
    assert stretch.raised(Cause.UNRESPONSIVE) == approx(limit + LIMITS.unresponsive, abs=0.2)
    assert (any_rate.alert.level, any_rate.alert.cause) == (Level.CRITICAL, Cause.UNRESPONSIVE)
    assert any_rate.do(NORMAL, LIMITS.recovery + 1).cleared() == approx(LIMITS.recovery, abs=0.15)


def test_a_long_call_stays_a_notice_and_ends_with_the_call(drive):
    assert drive.do(PHONE, LIMITS.hands_busy + 2 * LIMITS.unresponsive).levels == {Level.NONE, Level.NOTICE}
    assert drive.do(NORMAL, 1).cleared() < 1


@pytest.mark.parametrize("action", [NORMAL, PHONE])
def test_eyes_on_the_road_end_a_warning_whatever_the_hands_do(warned, action):
    assert warned.do(action, LIMITS.recovery + 1).cleared() == approx(LIMITS.recovery, abs=warned.slack)


def test_a_look_at_the_road_that_is_just_too_short_ends_nothing(warned):
    assert warned.repeat(1, (NORMAL, LIMITS.recovery - 0.1), (TEXTING, 1)).levels == {Level.WARNING}


def test_standstill_ends_a_warning_and_a_crawl_does_not(warned):
    warned.kmh = CRAWL
    assert warned.do(TEXTING, 2 * LIMITS.unresponsive).levels == {Level.WARNING}
    warned.kmh = 0
    assert warned.do(TEXTING, 1).levels == QUIET


def test_covering_the_camera_neither_ends_nor_escalates_a_warning(warned):
    stretch = warned.do(COVERED, LIMITS.blind_cause + 2)

    assert stretch.levels == {Level.WARNING}
    cause_changed = stretch.until(lambda seen: seen.alert.cause == Cause.MONITORING_LOST)
    assert cause_changed - stretch.until(lambda seen: not seen.monitoring) == approx(LIMITS.blind_cause, abs=0.1)
    uncovered = warned.do(NORMAL, LIMITS.recovery + 1)
    assert uncovered.until(lambda seen: seen.alert.cause == Cause.LONG_DISTRACTION) < 1
    assert uncovered.cleared() == approx(LIMITS.recovery, abs=warned.slack)


def test_unknown_time_pauses_the_timer(drive):
    drive.do(TEXTING, SHORT_LOOK)
    assert drive.do(COVERED, LIMITS.long_distraction + 2).causes == {Cause.MONITORING_LOST}
    remaining = drive.do(TEXTING, LIMITS.long_distraction).raised(Cause.LONG_DISTRACTION)
    assert remaining == approx(LIMITS.long_distraction - SHORT_LOOK, abs=LIMITS.gap + drive.slack)


@pytest.mark.parametrize("kmh", [0, 100])
def test_monitoring_lost_comes_at_any_speed_and_ends_with_sight(any_rate, kmh):
    any_rate.kmh = kmh
    stretch = any_rate.do(COVERED, LIMITS.monitoring_lost + 1)
    blind = stretch.raised(Cause.MONITORING_LOST) - stretch.until(lambda seen: seen.state == State.UNKNOWN)
    assert blind == approx(LIMITS.monitoring_lost, abs=0.15)
    assert (any_rate.alert.level, any_rate.last.monitoring) == (Level.NOTICE, False)
    assert any_rate.do(NORMAL, 1).cleared() < 1


def test_patchy_monitoring_gives_one_steady_notice(drive):
    patch = (COVERED, 0.75 * LIMITS.monitoring_lost), (NORMAL, SHORT_RETURN)
    stretch = drive.repeat(11, *patch)
    noticed = stretch.raised(Cause.MONITORING_LOST)
    unknown = [seen.state == State.UNKNOWN for time, seen in stretch.timed if time <= noticed]
    assert sum(unknown) / len(unknown) * noticed == approx(LIMITS.monitoring_patchy, abs=0.2)
    assert drive.repeat(2, *patch).levels == {Level.NOTICE}
    assert drive.do(NORMAL, LIMITS.recovery).cleared() < LIMITS.recovery


@pytest.mark.parametrize(
    ("action", "kmh", "warns"), [(GLANCE, TOWN, False), (GLANCE, 50, True), (TEXTING, TOWN, True), (TEXTING, 15, False)]
)
def test_checking_a_junction_is_no_repeated_distraction(action, kmh, warns):
    stretch = Drive(kmh=kmh).repeat(6, (action, SHORT_LOOK), (NORMAL, SHORT_RETURN))
    assert stretch.causes == ({Cause.REPEATED_DISTRACTION} if warns else set())


def test_the_indicator_excuses_looking_sideways_but_not_texting(drive):
    drive.indicator = True
    assert drive.do(GLANCE, LIMITS.repeated_distraction + 1).levels == QUIET
    stretch = drive.do(TEXTING, LIMITS.long_distraction + 1)
    assert stretch.raised(Cause.LONG_DISTRACTION) == approx(LIMITS.long_distraction, abs=LIMITS.gap)


def test_an_indicator_signal_that_stops_coming_excuses_nothing(drive):
    drive.indicator = True
    drive.do(GLANCE, 1)
    drive.indicator = None
    expected = drive.settings.inhibit.timeout + LIMITS.long_distraction
    assert drive.do(GLANCE, expected + 1).raised(Cause.LONG_DISTRACTION) == approx(expected, abs=drive.slack)


def test_one_yawn_is_not_drowsiness_but_several_are(drive):
    yawn = (YAWNING, LIMITS.sleep + 1), (NORMAL, 2)
    assert drive.repeat(drive.settings.decision.yawns - 1, *yawn).states == {State.ATTENTIVE}
    again = drive.repeat(1, *yawn)
    assert (State.DROWSY in again.states, again.levels) == (True, QUIET)


def test_yawns_far_apart_are_not_drowsiness():
    assert Drive(decision={"yawn_window": 8}).repeat(4, (YAWNING, 2), (NORMAL, 4)).states == {State.ATTENTIVE}


def test_a_mute_shows_hides_nothing_and_expires(warned):
    warned.monitor.mute(1, warned.time)
    stretch = warned.do(TEXTING, 2)
    assert stretch.until(lambda seen: not seen.muted) == approx(1, abs=warned.slack)
    assert (stretch.levels, stretch.states) == ({Level.WARNING}, {State.DISTRACTED})


@pytest.mark.parametrize("seconds", [-1, LIMITS.max_mute + 1, math.inf, math.nan])
def test_no_mute_lasts_for_ever(drive, seconds):
    with pytest.raises(DbmError, match=r"alerts\.max_mute"):
        drive.monitor.mute(seconds, drive.time)


def test_an_action_can_be_given_another_kind():
    drive = Drive(kinds={"talking_to_passenger": "attentive"})
    assert drive.do("talking_to_passenger", LIMITS.long_distraction + 1).states == {State.ATTENTIVE}


def test_alerts_that_a_model_cannot_raise_are_known():
    assert impossible_causes(kinds_of(DRIVER_100_ACTIONS, {})) == []
    assert impossible_causes(kinds_of([NORMAL, TEXTING, YAWNING], {})) == [Cause.HANDS_BUSY, Cause.SLEEP]
