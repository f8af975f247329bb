"""`dbm eval` as a tool: its files, many bags, and the exit status."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin

from dbm_perception.replay.bag import open_bag
from dbm_perception.replay.decoding import decoder
from support.bags import FRONT, copy_bag, write_config, write_labels
from support.models import write_colour_model

FILES = ("metrics.json", "states.csv", "alerts.csv", "review.csv", "report.html")


def contents(run):
    return [(run.out / name).read_text() for name in FILES]


@pytest.fixture
def three_bags(texting_bag, tmp_path):
    (tmp_path / "broken.mcap").write_text("no bag")
    return texting_bag, tmp_path / "broken.mcap", shutil.copytree(texting_bag, tmp_path / "copy")


def test_parallel_bags_give_the_same_files_and_a_bad_one_loses_nothing(evaluate, three_bags):
    parallel = evaluate(*three_bags, "--jobs", "2")

    assert parallel.status == 1
    assert "broken.mcap is cut off or damaged" in parallel.errors
    assert (len(parallel.metrics["failed_bags"]), parallel.metrics["events"]) == (1, 2)
    assert len({row["bag"] for row in parallel.table("states.csv")}) == 2
    assert contents(parallel) == contents(evaluate(*three_bags))


def test_a_dask_cluster_gives_the_same_files(evaluate, three_bags):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        run = evaluate(*three_bags, "--dask", cluster.scheduler_address)

    assert run.metrics["events"] == 2
    assert contents(run) == contents(evaluate(*three_bags))


@pytest.mark.parametrize(
    ("labels", "threshold", "status"),
    [
        ([("normal_driving", 11)], ("--min-accuracy", 0.5), 0),
        ([("normal_driving", 11)], ("--min-accuracy", 0.6), 3),
        ([("normal_driving", 11)], ("--max-false-alerts-per-hour", 1), 3),
        ([], ("--max-missed-events", 0), 3),
    ],
)
def test_thresholds_set_the_exit_status(evaluate, texting_bag, tmp_path, labels, threshold, status):
    run = evaluate(texting_bag, "--labels", write_labels(tmp_path / "labels.csv", labels), *threshold)

    assert run.status == status
    assert len(run.metrics["broken_thresholds"]) == bool(status)


def test_a_baseline_stands_beside_the_model(evaluate, texting_bag, tmp_path):
    blind = write_colour_model(tmp_path / "blind", action_bias=np.array([1000.0, 0, 0, 0, 0]))
    run = evaluate(texting_bag, "--baseline", blind, "--max-accuracy-drop", 0)

    assert run.status == 0
    assert (run.metrics["missed_events"], run.metrics["baseline"]["missed_events"]) == (0, 1)
    assert run.metrics["accuracy_drop"] == pytest.approx(-5 / 11, abs=1e-5)
    assert run.table("baseline/alerts.csv") == []
    assert "baseline: blind" in (run.out / "report.html").read_text()


def test_names_stay_text_and_the_review_is_a_labels_file(evaluate, texting_bag, tmp_path):
    bag = shutil.copytree(texting_bag, tmp_path / "=1+1<b>")
    first = evaluate(bag)
    again = evaluate(bag, "--labels", first.out / "review.csv")

    assert "=1+1&lt;b&gt;" in (first.out / "report.html").read_text()
    assert "=1+1<b>" not in (first.out / "report.html").read_text()
    assert {row["bag"] for name in FILES[1:4] for row in first.table(name)} == {"'=1+1<b>"}
    assert again.metrics["labelled_seconds"] == pytest.approx(5, abs=0.3)
    assert again.metrics["caught_in_time"] == 1


def test_the_driver_is_pictured_only_on_request(evaluate, texting_bag, tmp_path):
    words = texting_bag, "--labels", write_labels(tmp_path / "labels.csv", [("normal_driving", 11)])
    plain, pictured = ((evaluate(*words, *more).out / "report.html").read_text() for more in ([], ["--pictures"]))

    assert "false warning" in plain
    assert (plain.count("<img"), pictured.count("data:image/jpeg")) == (0, 2)
    assert "http" not in plain


def test_the_written_bag_holds_the_states_and_alerts(evaluate, texting_bag):
    run = evaluate(texting_bag, "--write-bag")

    with open_bag(run.out / "bags" / "texting") as bag:
        states, alerts = (
            [decoder(bag.types[topic])(message.data) for message in bag.messages([topic])]
            for topic in ("/driver_state", "/distraction_alert")
        )
    assert [state.action for state in states] == [row["action"] for row in run.table("states.csv")]
    assert {(alert.level, alert.action) for alert in alerts} == {(0, ""), (alerts[0].LEVEL_WARNING, "texting_right")}


def test_a_cut_off_bag_is_scored_and_says_so(evaluate, texting_bag, tmp_path):
    bag = shutil.copytree(texting_bag, tmp_path / "bag")
    os.truncate(bag / "texting.mcap", (bag / "texting.mcap").stat().st_size * 7 // 10)
    run = evaluate(bag)

    assert (run.status, run.metrics["bags"]["bag"]["damaged"], run.metrics["caught_in_time"]) == (0, True, 1)
    assert "cut off" in run.errors
    assert "cut off" in (run.out / "report.html").read_text()


def test_earlier_results_are_never_overwritten(evaluate, texting_bag, tmp_path):
    (tmp_path / "out_0").mkdir()
    (tmp_path / "out_0" / "metrics.json").write_text("{}")
    run = evaluate(texting_bag)

    assert (run.status, run.metrics) == (1, {})
    assert "never overwritten" in run.errors


MEASURED = """
import json, re, sys
from dbm_perception.cli.main import main
main(sys.argv[1:])
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
print(json.dumps([peak, sorted({"rclpy", "dbm_msgs", "torch"} & set(sys.modules))]))
"""


def test_ten_times_the_bag_takes_the_same_memory_and_no_ros(texting_bag, colour_model, tmp_path):
    def measure(times):
        def repeated(topic, kind, time, data):
            return [(topic, kind, time + each * 11 * 10**9, data) for each in range(times) if topic != FRONT]

        bag = copy_bag(texting_bag, tmp_path / f"bag_{times}", repeated, storage=StoragePlugin.SQLITE3)
        command = [sys.executable, "-c", MEASURED, "eval", bag, "--out", bag / "out", "--model", colour_model]
        return json.loads(subprocess.check_output(command, text=True).splitlines()[-1])

    (short, _), (long, imported) = measure(2), measure(20)

    assert long < 1.1 * short
    assert imported == []


def test_max_rate_thins_the_frames_and_keeps_the_warning(evaluate, texting_bag, tmp_path):
    every, thinned = evaluate(texting_bag), evaluate(texting_bag, "--config", write_config(tmp_path / "c", max_rate=5))

    frames = [run.metrics["views"]["side"]["frames"]["ok"] for run in (every, thinned)]
    assert frames == pytest.approx([110, 55], abs=1)
    assert [row["verdict"] for row in thinned.table("alerts.csv")] == ["true"]
