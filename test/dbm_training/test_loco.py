import json
import re
import subprocess
import sys

import pytest

from dbm_perception.errors import DbmError
from dbm_training import loco
from dbm_training.cli.main import main
from dbm_training.data.manifest import Dataset, Sample, read_manifest
from dbm_training.training.recipe import Recipe
from support.tinted_data import LEARNING, settings, write_manifest


def test_a_fold_tests_the_test_drivers_on_a_camera_that_it_never_saw(tmp_path):
    others, tested = loco.split_fold(read_manifest(write_manifest(tmp_path, frames=1)), "side", Recipe())

    assert {(row.view, row.split) for row in others.samples} == {("front", "train"), ("front", "val")}
    assert {(row.view, row.driver) for row in tested} == {("side", "d")}


def test_a_rig_with_drivers_of_its_own_is_tested_on_them_all():
    rows = [("a", "1", "train"), ("a", "2", "test"), ("b", "3", "train")]
    data = Dataset([Sample(driver, "normal_driving", rig, driver, split) for rig, driver, split in rows])

    assert [row.driver for row in loco.split_fold(data, "a", Recipe())[1]] == ["1", "2"]
    with pytest.raises(DbmError, match="without camera 'a', the manifest has no 'val' rows"):
        loco.split_fold(data, "a", Recipe(keep="best"))


def test_the_table_has_a_row_for_each_recipe_and_finished_folds_are_kept(tmp_path, capsys, monkeypatch):
    manifest = write_manifest(tmp_path / "data", frames=1)
    command = ["loco", "--data", str(manifest), "--out", str(tmp_path / "out"), "--recipe", "plain", "default"]

    assert main([*command, *settings()]) == 0
    table = capsys.readouterr().out
    monkeypatch.setattr(loco, "train", None)
    assert main([*command, *settings()]) == 0

    assert capsys.readouterr().out == table
    assert re.search(r"Top-1.*front.*side.*mean(?s:.*)plain(?s:.*)default(?s:.*)Top-5", table)
    assert len(list((tmp_path / "out").iterdir())) == 4
    assert main([*command, *settings(epochs=3)]) == 1
    assert "other data or settings" in capsys.readouterr().err


def test_two_processes_under_torchrun_learn_one_network(tmp_path):
    manifest = write_manifest(tmp_path / "data", frames=6)
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = ["loco", "--data", manifest, "--out", tmp_path, "--recipe", "default", "--cameras", "side"]

    run = subprocess.run(
        [
            *torchrun,
            "--nproc-per-node=2",
            "-m",
            "dbm_training.cli.main",
            *command,
            *settings(**LEARNING),
        ],
        capture_output=True,
        text=True,
        timeout=300,
    )

    assert run.returncode == 0, run.stderr
    assert run.stdout.count("Top-1") == 1
    assert json.loads((tmp_path / "default-side.json").read_text())["top_1"] > 0.8
