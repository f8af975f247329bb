"""A model on real dashboard pictures of a right-hand-drive car: how many it refuses, and normal against distracted."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from dbm_perception.camera.picture import picture_from_file
from dbm_perception.cli import options
from dbm_perception.model.actions import NORMAL_DRIVING
from dbm_perception.model.backend import Backend
from dbm_perception.model.folder import ModelFolder
from dbm_perception.status import Status

_NORMAL_FOLDER = "safe_driving"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"class folders; all but {_NORMAL_FOLDER} count as distracted")
    options.add_model(parser)
    arguments = parser.parse_args()
    folder, paths = ModelFolder.open(arguments.model), sorted(arguments.folder.glob("*/*"))
    pictures = [picture_from_file(path, folder.manifest.preprocessing.size) for path in paths]
    normal = np.array([path.parent.name == _NORMAL_FOLDER for path in paths])
    index = list(folder.manifest.actions).index(NORMAL_DRIVING)
    print("| wheel_side | refused | normal found | distracted found | AUROC |\n|---|---|---|---|---|")
    for side in ("right", "left"):
        predictions = list(
            map(
                Backend([folder], "cpu", precision=folder.manifest.finest_precision).classifier(folder, side).classify,
                pictures,
            )
        )
        refused = sum(prediction.status != Status.OK for prediction in predictions)
        probabilities = np.array([prediction.probabilities for prediction in predictions])
        right = (probabilities.argmax(axis=1) == index) == normal
        counts = (f"{right[rows].sum()} of {rows.sum()}" for rows in (normal, ~normal))
        auroc = roc_auc_score(normal, probabilities[:, index])
        print(f"| {side} | {refused} of {len(paths)} | {' | '.join(counts)} | {auroc:.2f} |")


if __name__ == "__main__":
    main()
