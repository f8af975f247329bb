import json

import numpy as np
import pytest

from dbm_perception.bench.frames import ENCODINGS, drive_pictures, frame_of
from dbm_perception.camera.picture import WHOLE_FRAME, picture_from_frame
from dbm_perception.cli.main import main


@pytest.mark.parametrize("encoding", [encoding for encoding in ENCODINGS if encoding != "mono8"])
def test_each_encoding_holds_the_picture(encoding):
    (picture,) = drive_pictures(1)

    decoded = picture_from_frame(frame_of(picture, (1280, 720), encoding), WHOLE_FRAME, (320, 240))

    assert np.abs(decoded.astype(int) - picture).mean() < 4


def test_bench_reports_each_stage_and_their_sum(capsys):
    assert main(["bench", "--frames", "5", "--size", "640x480", "--json"]) == 0

    report = json.loads(capsys.readouterr().out)
    *stages, total = report["stages_ms"].values()
    assert "backbone" in report["stages_ms"]
    assert total["cpu"] == pytest.approx(sum(stage["cpu"] for stage in stages))
    assert 0 < report["backbone_mb"] < report["folder_mb"] <= 12


@pytest.mark.parametrize(
    ("options", "cause"), [(["--size", "9000x9000"], "past the limit"), (["--backend", "edgetpu"], "not compiled")]
)
def test_what_cannot_be_timed_is_named(capsys, options, cause):
    assert main(["bench", *options]) == 1
    assert cause in capsys.readouterr().err
