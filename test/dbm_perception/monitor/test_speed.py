import math
from types import SimpleNamespace as Message

import pytest

from dbm_perception.bundled_files import CONFIG_FOLDER
from dbm_perception.config_file import load_config
from dbm_perception.errors import DbmError
from dbm_perception.monitor.settings import SpeedSettings
from dbm_perception.monitor.speed import Band, Speedometer, number_in, speed_in

DEFAULTS = SpeedSettings()
TWIST = Message(linear=Message(x=12.0))


def bands(*kmh):
    speedometer, found = Speedometer(DEFAULTS), []
    for speed in kmh:
        speedometer.update(speed / 3.6, 0.0)
        found.append(speedometer.band(0.0))
    return found


def test_a_band_begins_at_its_edge():
    assert bands(0, 0.5, 1, 19.9, 20, 49.9, 50) == [band for band in Band for _ in range(2)][:-1]


def test_a_speed_that_wavers_at_an_edge_keeps_its_band():
    assert bands(50, 49, 51, 48.5, 47, 49) == [Band.FAST] * 4 + [Band.TOWN] * 2
    assert bands(20, 19, 17, 19, 0.7, 0.2) == [Band.TOWN] * 2 + [Band.CRAWLING] * 3 + [Band.STANDSTILL]


def test_reversing_counts_as_moving():
    assert bands(-25) == [Band.TOWN]


@pytest.mark.parametrize("speed", [math.nan, math.inf, -math.inf, 65535.0, 1e300])
def test_a_speed_that_cannot_be_is_unknown_and_gets_the_strictest_times(speed):
    speedometer = Speedometer(DEFAULTS)
    speedometer.update(0.0, 0.0)
    speedometer.update(speed, 0.1)
    assert math.isnan(speedometer.speed(0.1))
    assert speedometer.band(0.1) == Band.FAST


def test_an_old_standstill_excuses_nothing():
    speedometer = Speedometer(DEFAULTS)
    speedometer.update(0.0, 5.0)
    assert speedometer.band(5.0 + DEFAULTS.timeout) == Band.STANDSTILL
    assert speedometer.band(5.1 + DEFAULTS.timeout) == Band.FAST


@pytest.mark.parametrize(
    "message",
    [
        TWIST,
        Message(twist=TWIST),
        Message(twist=Message(twist=TWIST)),
        Message(longitudinal_velocity=12.0),
        Message(data=12),
    ],
)
def test_the_usual_messages_need_no_field(message):
    assert speed_in(message, DEFAULTS) == 12


def test_a_field_and_a_scale():
    assert speed_in(Message(can=Message(kmh=72)), SpeedSettings(field="can.kmh", scale=1 / 3.6)) == pytest.approx(20)


@pytest.mark.parametrize("field", ["twist.linear", "twist.lineer.x"])
def test_a_wrong_field_is_named(field):
    with pytest.raises(DbmError, match=f"no number at {field}"):
        speed_in(Message(twist=TWIST), SpeedSettings(field=field))


def test_the_autoware_example_reads_autoware_s_messages(colour_model):
    settings = load_config(CONFIG_FOLDER / "autoware.yaml", colour_model).monitor
    velocity_report = Message(longitudinal_velocity=13.0, lateral_velocity=0.5, heading_rate=0.1)
    assert speed_in(velocity_report, settings.speed) == 13
    disable, enable_left, enable_right = (Message(report=value) for value in (1, 2, 3))
    assert [
        settings.inhibit.is_active(number_in(report, [settings.inhibit.field]))
        for report in (disable, enable_left, enable_right)
    ] == [False, True, True]
