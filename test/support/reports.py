"""Manifests of the tinted pictures that the colour model knows."""

import json

from dbm_training.cli.main import main
from dbm_training.data.manifest import Sample, write_manifest
from support.pictures import encoded, picture_of


def tinted_sample(folder, shows, action=None, view="side", driver="p1", split="test", moment=""):
    """A new picture of the action `shows`, labelled as `action`."""
    number = len(list(folder.glob("*.png")))
    path = folder / f"{number}.png"
    path.write_bytes(encoded(picture_of(shows, seed=number), ".png"))
    return Sample(str(path), action or shows, view, driver, split, moment)


def manifest_of(folder, samples):
    write_manifest(samples, folder / "manifest.csv")
    return folder / "manifest.csv"


def report_of(command, out, *options):
    """The metrics and the page that `dbm-train evaluate` or `calibrate` writes."""
    assert main([command, "--out", str(out), *map(str, options)]) == 0
    return json.loads((out / "metrics.json").read_text()), (out / "report.html").read_text(encoding="utf-8")
