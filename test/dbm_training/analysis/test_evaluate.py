import base64
import re
from pathlib import Path

import pytest

from dbm_training.cli.main import main
from support.pictures import ACTIONS
from support.reports import manifest_of, report_of, tinted_sample

ODD_VIEW = "<script>$\\x$前[b]"


def test_the_whole_report(colour_model, tmp_path, capsys):
    samples = [
        tinted_sample(tmp_path, shows, action, view, moment=f"{action}{repeat}")
        for action in ACTIONS
        for repeat in range(2)
        for view, shows in (("side", action), (ODD_VIEW, "sleeping"))
    ]
    samples += [
        tinted_sample(tmp_path, "sleeping", "items"),
        tinted_sample(tmp_path, "sleeping", None, "x", "p2", "val"),
    ]
    data = manifest_of(tmp_path, samples)
    metrics, page = report_of("evaluate", tmp_path / "out", "--model", colour_model, "--data", data)

    assert (metrics["frames"], metrics["accuracy"], metrics["left_out"]) == (20, 0.6, {"items": 1})
    assert {view: scores["accuracy"] for view, scores in metrics["views"].items()} == {"side": 1, ODD_VIEW: 0.2}
    assert metrics["calibration"]["groups"]["all"]["methods"]["model"]["ece"] == metrics["ece"]
    assert metrics["fusion"]["by_views"][1]["rules"]["best_single"]["accuracy"] == 1
    assert metrics["view_probe"]["before"] == metrics["view_probe"]["after"] > 0.7
    printed = capsys.readouterr()
    assert ODD_VIEW in printed.out
    assert "Not scored: 1 test pictures of items" in printed.err

    assert "<script" not in page
    assert "&lt;script&gt;" in page
    addresses = re.findall(r'(?:src|href)="([^"]*)"', page)
    figures = [base64.b64decode(address.removeprefix("data:image/svg+xml;base64,")).decode() for address in addresses]
    assert len(figures) == 5
    assert "&lt;script&gt;$\\x$前[b]" in figures[3]


def test_one_picture_is_enough(colour_model, tmp_path):
    data = manifest_of(tmp_path, [tinted_sample(tmp_path, "sleeping", "napping", split="val") for _ in range(3)])
    options = "--split", "all", "--map", "Sleeping=Napping", "--max-frames", 1
    metrics, page = report_of("evaluate", tmp_path / "out", "--model", colour_model, "--data", data, *options)
    assert (metrics["frames"], metrics["accuracy"], metrics["fusion"]) == (1, 1, None)
    assert "too few pictures" in page


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--split val", "no 'val' rows, only test"),
        ("--precision int8", "has no int8 backbone"),
        ("--map flying=sleeping", "the model has no action 'flying'"),
        ("--map sleeping=flying", "the data has no action 'flying'"),
        ("", "0.png"),
    ],
)
def test_bad_input_is_one_line_and_no_folder(colour_model, tmp_path, capsys, options, cause):
    sample = tinted_sample(tmp_path, "sleeping")
    Path(sample.path).write_text("damaged")
    given = ["--model", colour_model, "--data", manifest_of(tmp_path, [sample]), "--out", tmp_path / "out"]
    assert main(["evaluate", *map(str, given), *options.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()
