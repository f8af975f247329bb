"""Options of the commands that read or write labelled bags."""

import argparse
import math
from pathlib import Path

from dbm_perception.cli import options


def add_cabin(parser: argparse.ArgumentParser) -> None:
    options.add_config_and_model(parser)
    options.add_namespace(parser)
    parser.add_argument(
        "--own-action",
        dest="own_actions",
        action="append",
        default=[],
        metavar="NAME",
        help="an action that is neither built in nor the model's; may be repeated",
    )


def add_labelled_bags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bags", nargs="+", type=Path, metavar="BAG", help="rosbag2 folders or files, MCAP or SQLite")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--labels", type=Path, metavar="CSV", help="default: labels.csv in each bag's folder")
    add_cabin(parser)


def non_negative_number(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to 1")
    return float(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
