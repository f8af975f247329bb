"""Driver stories, and how they are scored."""

import numpy as np
import pytest
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from dbm_perception.model.metrics import frame_scores
from dbm_perception.replay.events import poisson_interval
from dbm_perception.replay.tally import Tally
from support.bags import FRONT, SIDE, START, copy_bag, write_config, write_labelled_bag, write_labels
from support.pictures import STRANGE

NORMAL, TEXTING, CALL = "normal_driving", "texting_right", "phone_call_right"


def test_texting_is_warned_of_in_time(evaluate, texting_bag):
    run = evaluate(texting_bag)

    (alert,) = run.table("alerts.csv")
    assert [alert[name] for name in ("level", "cause", "action")] == ["warning", "long_distraction", TEXTING]
    assert float(alert["time"]) == pytest.approx(5.5, abs=0.11)
    assert run.metrics["time_to_alert"]["max"] == pytest.approx(3.5, abs=0.11)
    assert [run.metrics[name] for name in ("accuracy", "availability", "caught_in_time")] == [1, 1, 1]
    assert run.metrics["views"]["side"]["confusion"] == {NORMAL: {NORMAL: 60}, TEXTING: {TEXTING: 50}}
    assert np.diff([float(row["time"]) for row in run.table("states.csv")]).max() < 0.1


@pytest.mark.parametrize(
    ("labels", "verdict", "counts"),
    [
        ([(NORMAL, 11)], "false", (1, 0, 0)),
        ([(NORMAL, 2), (CALL, 5), (NORMAL, 4)], "false", (1, 0, 0)),
        ([(NORMAL, 2), (TEXTING, 2), (NORMAL, 7)], "false", (1, 0, 0)),
        ([(NORMAL, 2), (TEXTING, 3.2), (NORMAL, 5.8)], "true", (0, 0, 0)),
        ([(NORMAL, 2), ("looking_down", 5), (NORMAL, 4)], "true", (0, 0, 0)),
        ([(TEXTING, 7), (NORMAL, 4)], "true", (0, 0, 1)),
        ([(NORMAL, 2), (None, 5), (NORMAL, 4)], "unlabelled", (0, 0, 0)),
        ([(None, 5), (NORMAL, 6)], "unlabelled", (0, 0, 0)),
    ],
)
def test_the_labels_decide_on_the_same_warning(evaluate, texting_bag, tmp_path, labels, verdict, counts):
    run = evaluate(texting_bag, "--labels", write_labels(tmp_path / "labels.csv", labels))

    assert [alert["verdict"] for alert in run.table("alerts.csv")] == [verdict]
    assert tuple(run.metrics[name] for name in ("false_alerts", "missed_events", "late_events")) == counts
    assert run.metrics["false_alerts_per_hour"] == pytest.approx(counts[0] * 3600 / 10.9)


def test_what_the_model_cannot_see_is_missed_and_unknown(evaluate, tmp_path):
    labels = [(NORMAL, 1), (TEXTING, 5), (NORMAL, 1)]
    run = evaluate(write_labelled_bag(tmp_path / "bag", [(NORMAL, 1), (STRANGE, 5), (NORMAL, 1)], labels))

    assert (run.metrics["missed_events"], run.metrics["false_alerts"]) == (1, 0)
    assert run.metrics["unknown_seconds"] == pytest.approx(5, abs=0.4)
    assert run.metrics["availability"] == pytest.approx(2 / 7, abs=0.06)
    assert [row["cause"] for row in run.table("alerts.csv")] == ["monitoring_lost"]
    assert [row["reason"] for row in run.table("review.csv")] == ["uncertain"]
    assert "missed warning" in (run.out / "report.html").read_text()


def test_silent_cameras_give_unknown_through_the_heartbeat(evaluate, texting_bag, tmp_path):
    bag = copy_bag(texting_bag, tmp_path / "bag", lambda *message: [message] * (not 1e9 < message[2] - START < 8e9))
    run = evaluate(bag)

    assert [row["cause"] for row in run.table("alerts.csv")] == ["monitoring_lost"]
    assert run.metrics["unknown_seconds"] == pytest.approx(6.3, abs=0.2)
    assert run.metrics["accuracy"] is run.metrics["missed_events"] is run.metrics["false_alerts_per_hour"] is None


def test_a_clock_that_is_set_does_not_count_as_years_of_silence(evaluate, texting_bag, tmp_path):
    def from_1970(topic, kind, time, data):
        return [(topic, kind, time - START + 10**9 if time < START + 10**9 else time, data)]

    run = evaluate(copy_bag(texting_bag, tmp_path / "bag", from_1970))

    assert run.metrics["seconds"] == pytest.approx(10.8)
    assert "the clock jumps" in run.errors
    assert run.metrics["alerts"] == 1


@pytest.mark.parametrize(("speed", "indicator", "alerts"), [(25, 1, 1), (0, 1, 0), (25, 2, 0)])
def test_signals_of_a_type_that_only_the_bag_defines_count(evaluate, texting_bag, tmp_path, speed, indicator, alerts):
    store, kind = get_typestore(Stores.ROS2_JAZZY), "car_msgs/msg/Report"
    store.register(get_types_from_msg("float32 longitudinal_velocity\nuint8 indicator", kind))
    report = store.serialize_cdr(store.types[kind](speed, indicator), kind)
    bag = copy_bag(
        texting_bag, tmp_path / "bag", lambda *old: [("/car/report", kind, old[2], report), old], store=store
    )
    config = write_config(
        tmp_path / "cabin.yaml",
        speed={"topic": "report"},
        inhibit={"topic": "report", "field": "indicator", "values": [2]},
    )
    labels = write_labels(tmp_path / "labels.csv", [(NORMAL, 2), ("looking_left", 5), (NORMAL, 4)])

    run = evaluate(bag, "--config", config, "--namespace", "car", "--labels", labels)

    assert run.metrics["events"] == alerts
    assert run.metrics["alerts"] == bool(speed)  # the model sees texting, which no indicator excuses
    assert {float(row["speed"]) for row in run.table("states.csv")} == {speed}


def test_damaged_frames_cost_only_their_camera(evaluate, texting_bag, tmp_path):
    bag = copy_bag(texting_bag, tmp_path / "bag", lambda *old: [(*old[:3], old[3][:9]) if old[0] == FRONT else old])
    run = evaluate(bag)

    assert run.metrics["views"]["front"]["frames"] == {"bad_frame": 110}
    assert (run.metrics["availability"], run.metrics["alerts"]) == (1, 1)
    assert "camera front has bad frames" in run.errors


def test_cameras_come_from_the_bag_unless_a_config_names_them(evaluate, texting_bag, tmp_path):
    bag = copy_bag(texting_bag, tmp_path / "bag", lambda topic, *rest: [("/dms/image", *rest)] * (topic == SIDE))

    assert list(evaluate(bag).metrics["views"]) == ["dms"]
    refused = evaluate(bag, "--config", write_config(tmp_path / "cabin.yaml"))
    assert refused.status == 1
    assert "none of the configured cameras" in refused.errors
    assert "/dms/image" in refused.errors


def test_running_sums_equal_the_scores_of_all_frames_at_once():
    rng = np.random.default_rng(0)
    probabilities, labels = rng.dirichlet([0.5] * 3, 1000), rng.integers(3, size=1000)
    tallies = [Tally("abc"), Tally("abc")]
    for index, (frame, label) in enumerate(zip(probabilities, labels, strict=True)):
        tallies[index > 700].score(frame, "abc"[label])

    metrics, expected = Tally.total(tallies).metrics(), frame_scores(probabilities, labels)

    assert {name: metrics[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("count", "exact"), [(0, (0, 3.689)), (1, (0.025, 5.572)), (10, (4.795, 18.39))])
def test_the_interval_is_near_the_exact_poisson_interval(count, exact):
    assert poisson_interval(count) == pytest.approx(exact, abs=0.03)
