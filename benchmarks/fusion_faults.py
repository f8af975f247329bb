"""Fusion with one camera occluded or misleading, against the other cameras alone. Each camera takes its turn."""

import argparse
from pathlib import Path

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.camera.picture import picture_from_file
from dbm_perception.model.backend import Backend
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.prediction import Prediction
from dbm_perception.monitor.fusion import fuse
from dbm_perception.status import Status
from dbm_training.calibration.temperature import moments
from dbm_training.cli import options
from dbm_training.data.manifest import SPLITS, read_manifest
from dbm_training.simulator.graphics.sensor import obstruct


def fused_top_1(by_moment: list[list[Prediction]], labels: Array, pooling: list[float]) -> float:
    """A moment with no usable view counts as wrong."""
    usable = ([view.probabilities for view in views if view.status == Status.OK] for views in by_moment)
    return float(np.mean([fuse(np.array(views), pooling).argmax() if views else -1 for views in usable] == labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    options.add_model(parser)
    parser.add_argument("--data", type=Path, required=True, metavar="MANIFEST")
    parser.add_argument("--split", choices=SPLITS, default="test")
    arguments = parser.parse_args()
    folder, rng = ModelFolder.open(arguments.model), np.random.default_rng(0)
    manifest, rows = folder.manifest, read_manifest(arguments.data).split(arguments.split)
    classifier, cameras = (
        Backend([folder], "cpu", precision=folder.manifest.finest_precision).classifier(folder),
        len({row.view for row in rows}),
    )
    whole = [sorted((rows[frame] for frame in frames), key=lambda row: row.view) for frames in moments(rows)]
    whole = [frames for frames in whole if len(frames) == cameras]
    labels = np.array([list(manifest.actions).index(frames[0].action) for frames in whole])
    clear, occluded = [], []
    for frames in whole:
        pictures = [picture_from_file(Path(row.path), manifest.preprocessing.size) for row in frames]
        clear.append([classifier.classify(picture) for picture in pictures])
        occluded.append([classifier.classify(obstruct(picture, rng)) for picture in pictures])
    # A misleading camera sees another action, as clearly as it sees any.
    misleading = [clear[int(rng.choice(np.flatnonzero(labels != label)))] for label in labels]
    pooling = manifest.variants[manifest.finest_precision].pooling_temperatures
    print("| the one camera | fused top-1 |\n|---|---|")
    for name, source in {
        "sound": clear,
        "left out": None,
        "partly covered": occluded,
        "misleading": misleading,
    }.items():
        mixed = [
            [*views[:camera], *([source[moment][camera]] if source else []), *views[camera + 1 :]]
            for camera in range(cameras)
            for moment, views in enumerate(clear)
        ]
        print(f"| {name} | {fused_top_1(mixed, np.tile(labels, cameras), pooling):.1%} |")


if __name__ == "__main__":
    main()
