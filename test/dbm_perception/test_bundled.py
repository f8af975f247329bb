"""The bundled model, on its own drive and on real frames."""

import csv
import json

import numpy as np
import pytest

from dbm_perception.bundled_files import BUNDLED_DRIVE, BUNDLED_MODEL
from dbm_perception.cli.main import main
from dbm_perception.model.actions import NORMAL_DRIVING
from dbm_perception.model.folder import ModelFolder


@pytest.mark.parametrize(("folder", "megabytes"), [(BUNDLED_MODEL, 12), (BUNDLED_DRIVE, 5)])
def test_the_files_stay_small(folder, megabytes):
    assert sum(file.stat().st_size for file in folder.iterdir()) <= megabytes * 1e6


def test_the_model_is_whole_and_knows_22_actions():
    folder = ModelFolder.open()

    folder.verify()
    assert len(folder.manifest.actions) == 22


def test_the_drive_raises_its_one_warning_in_time(tmp_path):
    assert main(["eval", str(BUNDLED_DRIVE), "--out", str(tmp_path / "out")]) == 0

    (alert,) = csv.DictReader((tmp_path / "out" / "alerts.csv").read_text().splitlines())
    assert (alert["cause"], alert["action"], alert["verdict"]) == ("long_distraction", "texting_right", "true")
    assert float(alert["time"]) == pytest.approx(3 + 3.5, abs=0.5)


def test_real_validation_drivers_are_familiar_and_mostly_told_apart(shared_data, capsys):
    folder = shared_data / "state_farm"
    rows = [row for row in csv.DictReader((folder / "manifest.csv").read_text().splitlines()) if row["split"] == "val"]

    assert main(["classify", "--json", *(str(folder / row["path"]) for row in rows)]) == 0

    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    seen_normal = np.array([record["action"] == NORMAL_DRIVING for record in records])
    normal = np.array([row["action"] == NORMAL_DRIVING for row in rows])
    assert np.mean([record["status"] == "ok" for record in records]) > 0.85
    assert seen_normal[normal].mean() > 0.5
    assert seen_normal[~normal].mean() < 0.1
