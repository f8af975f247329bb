"""`dbm-train`: the list of commands."""

import sys
from collections.abc import Sequence

from dbm_perception.cli.entry import dispatch
from dbm_perception.process import keep_freed_memory

COMMANDS = {
    "fit": "train, export and calibrate: a model folder from a manifest",
    "adapt": "fit a model to a new cabin or camera from a few labelled frames",
    "import": "make a manifest from a public data set, class folders or labelled bags",
    "simulate": "render labelled frames, or a drive, in a simulated cabin",
    "evaluate": "score a model on a manifest, in an HTML report",
    "loco": "train and test with each camera left out in turn",
    "export": "export and calibrate a model folder's network afresh",
    "calibrate": "compare raw confidence, one temperature and CARING",
    "compile": "copy a model folder, with its backbone compiled for the Edge TPU",
}


def main(arguments: Sequence[str] | None = None) -> int:
    keep_freed_memory(1 << 30)
    return dispatch("dbm-train", "dbm_training.cli", COMMANDS, arguments)


if __name__ == "__main__":
    sys.exit(main())
