"""`dbm-train adapt` on a few frames of one or three drivers of a view, scored on that view's other drivers."""

import argparse
import contextlib
import io
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from dbm_perception.model.folder import ModelFolder
from dbm_training.analysis.scores import model_scores
from dbm_training.cli import main as dbm_train
from dbm_training.data.manifest import Sample, read_manifest, write_manifest

_FRAMES_AN_ACTION = 10


def few_frames(rows: list[Sample], drivers: list[str]) -> list[Sample]:
    """Ten for each action, shared out among the drivers."""
    chosen: dict[str, list[Sample]] = defaultdict(list)
    for index in np.random.default_rng(0).permutation(len(rows)):
        row = rows[index]
        if row.driver in drivers and len(chosen[row.action]) < _FRAMES_AN_ACTION:
            chosen[row.action].append(replace(row, split="train"))
    return [row for own in chosen.values() for row in own]


def adapted_scores(fitted: list[Sample], tested: list[Sample], options: list[str]) -> tuple[float, float]:
    """Top-1, and the seconds that adaptation took."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        manifest, out, started = Path(scratch) / "manifest.csv", Path(scratch) / "model", time.monotonic()
        write_manifest(fitted, manifest)
        if dbm_train.main(["adapt", "--data", str(manifest), "--out", str(out), *options]):
            raise SystemExit(1)
        seconds = time.monotonic() - started
        return model_scores(ModelFolder.open(out), tested)["accuracy"], seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="MANIFEST")
    parser.add_argument("--views", nargs="+", help="default: all")
    parser.add_argument("--drivers", type=int, nargs="+", default=[1, 3], help="to adapt on, from the train rows first")
    parser.add_argument("--full", action="store_true")
    arguments = parser.parse_args()
    samples = read_manifest(arguments.data).samples
    print("| view | drivers | frames scored | top-1 before | after | error removed | seconds |\n" + "|---" * 7 + "|")
    for count in arguments.drivers:
        for view in arguments.views or sorted({row.view for row in samples}):
            rows = [row for row in samples if row.view == view]
            ranked = sorted({(row.split == "test", row.split != "train", row.driver) for row in rows})
            drivers = [driver for *_, driver in ranked[:count]]
            if tested := [row for row in rows if row.driver not in drivers]:
                before = model_scores(ModelFolder.open(), tested)["accuracy"]
                after, seconds = adapted_scores(few_frames(rows, drivers), tested, ["--full"] * arguments.full)
                shares = " | ".join(f"{share:.1%}" for share in (before, after, (after - before) / (1 - before)))
                print(f"| {view} | {count} | {len(tested)} | {shares} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
