"""`dbm bench`."""

import argparse
import json
import resource

from rich.console import Console
from rich.table import Table

from dbm_perception.bench.frames import ENCODINGS
from dbm_perception.bench.stages import time_stages
from dbm_perception.camera.geometry import check_size
from dbm_perception.cli import options
from dbm_perception.errors import DbmError
from dbm_perception.model.backend import Backend
from dbm_perception.model.folder import ModelFolder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_backend(parser)
    parser.add_argument("--size", type=options.size, default="1280x720", help="of the frames (default: %(default)s)")
    parser.add_argument("--encoding", choices=ENCODINGS, default="bgr8", help="default: %(default)s")
    parser.add_argument("--frames", type=int, default=500, help="to time (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def run(arguments: argparse.Namespace) -> int:
    check_size(*arguments.size)
    if any(side % 2 for side in arguments.size) or arguments.frames < 1:
        raise DbmError("--size must be even in both sides, and --frames 1 or more")
    folder = ModelFolder.open(arguments.model)
    backend = Backend([folder], arguments.backend, precision=arguments.precision)
    classifier = backend.classifier(folder)
    facts = {
        "backend": backend.finding().message,
        "backbone": backend.backbone_name(folder),
        "backbone_mb": round((folder.path / backend.backbone_name(folder)).stat().st_size / 1e6, 1),
        "folder_mb": round(sum((folder.path / name).stat().st_size for name in folder.manifest.checksums) / 1e6, 1),
        "resident_mb": round(_peak_megabytes()),
    }
    stages = time_stages(classifier, arguments.size, arguments.encoding, arguments.frames)
    backend.close()
    if arguments.json:
        print(json.dumps(facts | {"stages_ms": {stage: timing._asdict() for stage, timing in stages.items()}}))
        return 0
    table = Table("ms a frame", "median", "95th percentile", "CPU")
    for stage, timing in stages.items():
        table.add_row(stage, *(f"{value:.2f}" for value in timing))
    print("{}x{} {} on {}".format(*arguments.size, arguments.encoding, facts["backend"]))
    Console().print(table)
    print(
        "{backbone} {backbone_mb} MB, model folder {folder_mb} MB, memory with it loaded {resident_mb} MB".format(
            **facts
        )
    )
    print(f"That is {1e3 / stages['total'].median:.0f} frames a second on one thread, before ROS's transport.")
    return 0
