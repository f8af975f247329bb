"""`dbm-train compile`."""

import argparse
from pathlib import Path

from dbm_perception.model.folder import ModelFolder
from dbm_training.export.edgetpu import compile_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: the bundled model")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to make")


def run(arguments: argparse.Namespace) -> int:
    compile_folder(ModelFolder.open(arguments.model), arguments.out)
    print(f"Wrote {arguments.out}")
    return 0
