import argparse
import json
import subprocess
import sys
from collections import Counter

import pytest

from dbm_perception.cli.main import main as dbm
from dbm_perception.errors import DbmError
from dbm_training.cli import import_bags
from dbm_training.data.manifest import read_manifest
from support.bags import FRONT, SIDE, copy_bag, write_bag, write_config, write_labelled_bag, write_labels
from support.pictures import picture_of

SCRIPT = [("normal_driving", 3), ("texting_right", 3)]


@pytest.fixture
def imported(colour_model, tmp_path):
    def run(*words):
        parser = argparse.ArgumentParser()
        import_bags.add_arguments(parser)
        words = (*words, "--out", tmp_path / "frames", "--model", colour_model)
        assert import_bags.run(parser.parse_args(map(str, words))) == 0
        return read_manifest(tmp_path / "frames" / "manifest.csv").samples

    return run


def test_pictures_are_upright_and_clear_of_label_changes(imported, colour_model, tmp_path, capsys):
    def as_mounted(action, index):
        return picture_of(action, index)[::-1]

    # The labels change 0.4 s after the driver does.
    labels = [("normal_driving", 3.4), ("texting_right", 2.6)]
    bag = write_labelled_bag(tmp_path / "bag", SCRIPT, labels, picture=as_mounted)
    framing = {"rotation": 180, "mirror": True, "crop": [0.1, 0.1, 0.9, 0.9]}
    cameras = {"side": {"topic": SIDE, **framing}, "front": {"topic": FRONT, **framing}}

    samples = imported(bag, "--config", write_config(tmp_path / "cabin.yaml", camera=cameras))

    capsys.readouterr()
    dbm(["classify", *(sample.path for sample in samples), "--json", "--model", str(colour_model)])
    seen = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(each["status"], each["action"]) for each in seen] == [("ok", sample.action) for sample in samples]
    assert Counter(sample.action for sample in samples) == {"normal_driving": 12, "texting_right": 8}
    assert set(Counter(sample.moment for sample in samples).values()) == {2}
    assert {(sample.split, sample.driver, sample.recording) for sample in samples} == {("train", "driver", "bag")}


def test_cameras_that_are_out_of_step_share_no_moment(imported, tmp_path):
    def late_front(topic, kind, time, data):
        return [(topic, kind, time + (topic == FRONT) * 90_000_000, data)]

    bag = copy_bag(write_bag(tmp_path / "source", SCRIPT, rate=5), tmp_path / "bag", late_front)

    samples = imported(bag, "--labels", write_labels(tmp_path / "labels.csv", SCRIPT))

    assert {(sample.view, sample.moment) for sample in samples} == {("side", ""), ("front", "")}


def test_drivers_come_from_the_labels_and_can_be_held_out(imported, tmp_path):
    bags = [write_bag(tmp_path / day / "drive", SCRIPT) for day in ("monday", "friday")]
    labels = tmp_path / "labels.csv"
    labels.write_text("start,end,action,bag,driver\n0,3,waving,monday/drive,Ann\n0,3,waving,friday/drive,Bo\n")

    samples = imported(*bags, "--labels", labels, "--own-action", "waving", "--val-drivers", "bo")

    assert {(each.driver, each.split, each.recording) for each in samples} == {
        ("ann", "train", "monday_drive"),
        ("bo", "val", "friday_drive"),
    }


def test_covered_and_frozen_cameras_give_no_pictures(imported, tmp_path):
    def frozen_then_black(action, _):
        return picture_of(action) * (action == "normal_driving")

    samples = imported(write_labelled_bag(tmp_path / "bag", SCRIPT, picture=frozen_then_black))

    assert [sample.action for sample in samples] == ["normal_driving"] * 2


def test_a_bag_without_labels_is_named_and_nothing_is_written(imported, tmp_path):
    with pytest.raises(DbmError, match="plain has no labels"):
        imported(write_labelled_bag(tmp_path / "bag", SCRIPT), write_bag(tmp_path / "plain", SCRIPT))

    assert not (tmp_path / "frames").exists()


def test_the_importer_needs_no_torch():
    code = "import sys, dbm_training.cli.import_bags; sys.exit('torch' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
