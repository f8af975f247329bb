"""`dbm-train`: the list of commands."""

import sys
from collections.abc import Sequence

from dbm_perception.cli.entry import dispatch
from dbm_perception.process import keep_freed_memory

COMMANDS = {
    "fit": "train, export and calibrate: a model folder from a manifest",
    "simulate": "render labelled frames, or a drive, in a simulated cabin",
    "compile": "copy a model folder, with its backbone compiled for the Edge TPU",
}


def main(arguments: Sequence[str] | None = None) -> int:
    keep_freed_memory(1 << 30)
    return dispatch("dbm-train", "dbm_training.cli", COMMANDS, arguments)


if __name__ == "__main__":
    sys.exit(main())
