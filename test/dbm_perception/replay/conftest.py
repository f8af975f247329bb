import csv
import json
from itertools import count
from types import SimpleNamespace

import pytest

from dbm_perception.cli.main import main
from support.bags import write_labelled_bag


@pytest.fixture(scope="session")
def texting_bag(tmp_path_factory):
    """Texting from 2 to 7 s of 11, labelled."""
    script = [("normal_driving", 2), ("texting_right", 5), ("normal_driving", 4)]
    return write_labelled_bag(tmp_path_factory.mktemp("bags") / "texting", script)


@pytest.fixture
def evaluate(colour_model, tmp_path, capsys):
    """Runs `dbm eval`, and gives what came of it."""
    runs = count()

    def run(*words):
        out = tmp_path / f"out_{next(runs)}"
        status = main(["eval", *map(str, words), "--out", str(out), "--model", str(colour_model), *_one_job(words)])
        return SimpleNamespace(
            status=status,
            out=out,
            errors=capsys.readouterr().err,
            metrics=json.loads((out / "metrics.json").read_text()) if out.exists() else None,
            table=lambda name: list(csv.DictReader((out / name).read_text().splitlines())),
        )

    return run


def _one_job(words):
    return [] if {"--jobs", "--dask"} & set(words) else ["--jobs", "1"]
