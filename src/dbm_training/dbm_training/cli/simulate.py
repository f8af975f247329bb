"""`dbm-train simulate`."""

import argparse
from pathlib import Path

from dbm_perception.cli.options import size
from dbm_perception.errors import DbmError
from dbm_perception.process import avoid_thread_pools


def span(text: str) -> tuple[float, float, str]:
    name, _, times = text.partition("=")
    start, end = map(float, times.split(":"))
    return start, end, name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    outputs = parser.add_subparsers(dest="output", required=True)
    # Options that are not given are left to the simulator's own defaults.
    frames, drive = (
        outputs.add_parser(name, help=text, argument_default=argparse.SUPPRESS)
        for name, text in (("frames", "labelled frames and their manifest"), ("drive", "a labelled drive, as a bag"))
    )
    for output in (frames, drive):
        output.add_argument("--out", type=Path, required=True, metavar="DIR")
        output.add_argument("--seed", type=int, default=0)
        output.add_argument(
            "--cameras", nargs="+", metavar="NAME", help="front_left, front, front_right, side, overhead"
        )
    frames.add_argument("--drivers", type=int, required=True, help="each gives about 60 frames")
    frames.add_argument("--moments", type=int, dest="moments_per_driver", metavar="N", help="for each driver")
    frames.add_argument("--workers", type=int, help="processes")
    drive.add_argument("--seconds", type=float, required=True)
    drive.add_argument("--rate", type=float, help="frames a second, of each camera")
    drive.add_argument("--size", type=size, metavar="WIDTHxHEIGHT")
    drive.add_argument("--jpeg-quality", type=int, metavar="1..100")
    drive.add_argument("--night", action="store_true")
    drive.add_argument(
        "--action", type=span, action="append", dest="script", metavar="ACTION=START:END", help="default: at random"
    )
    drive.add_argument("--dropout", type=span, action="append", dest="dropouts", metavar="CAMERA=START:END")


def run(arguments: argparse.Namespace) -> int:
    avoid_thread_pools()
    try:
        from dbm_training.simulator.dataset import write_dataset
        from dbm_training.simulator.drive import write_drive
    except ModuleNotFoundError as error:
        raise DbmError(f"the simulator needs '{error.name}': pip install anny==0.6.2 moderngl") from error

    options = {name: value for name, value in vars(arguments).items() if name not in ("command", "output")}
    if "dropouts" in options:
        options["dropouts"] = {camera: (start, end) for start, end, camera in options["dropouts"]}
    written = write_dataset(**options) if arguments.output == "frames" else write_drive(**options)
    print(f"Wrote {written}")
    return 0
