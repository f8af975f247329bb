"""`dbm classify`."""

import json

import numpy as np
import pytest

from dbm_perception.cli.main import main
from support.pictures import ACTIONS, STRANGE, encoded, picture_of


@pytest.fixture
def classify(tmp_path, colour_model, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texting.jpg").write_bytes(encoded(picture_of("texting_left")))
    (tmp_path / "strange.png").write_bytes(encoded(picture_of(STRANGE), ".png"))
    (tmp_path / "black.jpg").write_bytes(encoded(np.zeros((120, 160, 3), np.uint8)))
    (tmp_path / "notes.jpg").write_text("no picture")
    return lambda *words: (main(["classify", "--model", str(colour_model), *words]), *capsys.readouterr())


def test_json_lines_always_hold_every_probability(classify):
    status, output, _ = classify("--json", "texting.jpg", "strange.png", "black.jpg")
    records = [json.loads(line) for line in output.splitlines()]

    assert status == 0
    assert [(record["path"], record["status"]) for record in records] == [
        ("texting.jpg", "ok"),
        ("strange.png", "unfamiliar"),
        ("black.jpg", "blocked"),
    ]
    assert (records[0]["action"], records[0]["confidence"]) == (
        "texting_left",
        max(records[0]["probabilities"].values()),
    )
    assert (records[2]["action"], records[2]["confidence"]) == ("", 0)
    for record in records:
        assert list(record["probabilities"]) == ACTIONS
        assert sum(record["probabilities"].values()) == pytest.approx(1, abs=1e-4)


def test_a_bad_file_is_named_and_the_rest_go_on(classify):
    status, output, errors = classify("missing.jpg", "notes.jpg", ".", "texting.jpg")
    assert status == 1
    assert output.splitlines()[-1].startswith("texting.jpg: ok texting_left ")
    assert errors.splitlines() == [
        "dbm classify: missing.jpg: No such file or directory",
        "dbm classify: notes.jpg: the data is neither JPEG nor PNG",
        "dbm classify: .: Is a directory",
    ]


def test_a_bad_model_is_one_line(classify):
    expected = "dbm classify: error: model missing: there is no such folder\n"
    assert classify("--model", "missing", "texting.jpg") == (1, "", expected)
