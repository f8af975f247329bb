from types import SimpleNamespace

import pytest

from dbm_perception.camera.statistics import CameraStatistics
from dbm_perception.finding import Severity
from dbm_perception.model.prediction import Prediction
from dbm_perception.status import Status

OK, BAD = Prediction(Status.OK), Prediction(Status.BAD_FRAME, detail="step 0")
COVERED, STRANGE = Prediction(Status.BLOCKED, detail="covered"), Prediction(Status.UNFAMILIAR, detail="unlike")
DROPPED = None


def source(lost=0, problem="", raw=True):
    return SimpleNamespace(topic="/side", lost=lost, is_raw_image=raw, problem=lambda: problem)


def second(statistics, end, predictions, lost=0):
    for prediction in predictions:
        statistics.arrived(end, replaced_another=prediction is DROPPED)
        if prediction is not DROPPED:
            statistics.processed(prediction, 0.004, 0.05)
    return statistics.finding(end, source(lost))


@pytest.mark.parametrize(
    ("predictions", "lost", "severity", "text"),
    [
        ([OK] * 30, 0, Severity.OK, "ok"),
        ([OK] * 29 + [DROPPED], 1, Severity.OK, "ok"),
        ([BAD] + [OK] * 29, 0, Severity.WARN, "1 bad frames dropped: step 0"),
        ([OK] * 29 + [BAD], 0, Severity.WARN, "step 0"),
        ([BAD] * 30, 0, Severity.ERROR, "step 0"),
        ([COVERED] * 30, 0, Severity.ERROR, "blocked: covered"),
        ([STRANGE] * 30, 0, Severity.WARN, "unfamiliar"),
        ([OK, DROPPED] * 15, 0, Severity.WARN, "overloaded: 50%"),
        ([OK] * 9, 21, Severity.WARN, "70% of the frames are lost in transport: start the camera driver with"),
    ],
)
def test_a_second_is_judged_and_then_forgotten(predictions, lost, severity, text):
    statistics = CameraStatistics("side", 0.7, 0.0)
    finding = second(statistics, 1.0, predictions, lost)
    assert (finding.subject, finding.severity) == ("camera side", severity)
    assert text in finding.message
    assert second(statistics, 2.0, [OK] * 30, lost).message == "ok"


def test_rates_are_recent_and_counts_are_totals():
    statistics = CameraStatistics("side", 0.7, 0.0)
    second(statistics, 1.0, [BAD, DROPPED, OK])
    assert second(statistics, 3.0, [OK, DROPPED] * 10, lost=4).values == {
        "topic": "/side",
        "rate_hz": "10.0",
        "processed_hz": "5.0",
        "frames": "23",
        "dropped_frames": "11",
        "bad_frames": "1",
        "lost_frames": "4",
        "delay_ms": "4.0",
        "stamp_delay_ms": "50.0",
    }


def test_silence_is_explained_as_far_as_the_graph_allows():
    statistics = CameraStatistics("side", 0.7, 0.0)
    assert statistics.finding(1.0, source(problem="no publisher")).message == "no publisher"
    assert "lost in transport" in statistics.finding(2.0, source()).message
    assert statistics.finding(3.0, source(raw=False)).message == "no frames on /side: its publisher has stopped"
