"""`dbm classify`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from dbm_perception.camera.picture import picture_from_file
from dbm_perception.cli import options
from dbm_perception.errors import BadFrameError
from dbm_perception.model.backend import Backend
from dbm_perception.model.classifier import Classifier
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.prediction import Prediction
from dbm_perception.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", metavar="IMAGE", help="JPEG or PNG files")
    options.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print JSON Lines")
    options.add_backend(parser)
    parser.add_argument(
        "--wheel-side", choices=("left", "right"), default="left", help="of the vehicle in the pictures"
    )
    parser.epilog = (
        "A file that cannot be read gets the status bad_frame, and the exit status is then 1. "
        "Where nothing can be seen, the action is empty and all probabilities are equal."
    )


def _record(path: str, classifier: Classifier) -> dict[str, Any]:
    try:
        prediction = classifier.classify(picture_from_file(Path(path), classifier.manifest.preprocessing.size))
    except BadFrameError as error:
        prediction = Prediction(Status.BAD_FRAME, detail=str(error))
    actions, seen = list(classifier.manifest.actions), prediction.probabilities
    values = [1 / len(actions)] * len(actions) if seen is None else seen.tolist()
    probabilities = {action: round(value, 6) for action, value in zip(actions, values, strict=True)}
    action = "" if seen is None else actions[int(seen.argmax())]
    return {
        "path": path,
        "status": prediction.status.label,
        "action": action,
        "confidence": probabilities.get(action, 0.0),
        "probabilities": probabilities,
        "detail": prediction.detail,
    }


def run(arguments: argparse.Namespace) -> int:
    folder = ModelFolder.open(arguments.model)
    backend = Backend([folder], arguments.backend, precision=arguments.precision)
    classifier = backend.classifier(folder, arguments.wheel_side)
    failed = False
    for path in arguments.images:
        record = _record(path, classifier)
        if record["status"] == Status.BAD_FRAME.label:
            failed = True
            print(f"dbm classify: {record['detail']}", file=sys.stderr)
        guess = f"{record['action']} {record['confidence']:.0%}" if record["action"] else ""
        print(json.dumps(record) if arguments.json else f"{path}: {record['status']} {guess}".rstrip())
    return int(failed)
