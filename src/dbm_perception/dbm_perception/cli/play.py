"""`dbm play`."""

import argparse
import contextlib
from pathlib import Path

from dbm_perception.cli.options import positive_number
from dbm_perception.ros.player import open_player


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path, help="a rosbag2 folder or file, MCAP or SQLite")
    parser.add_argument("--loop", action="store_true", help="start again at the end")
    parser.add_argument("--rate", type=positive_number, default=1.0, help="times real speed; use with --clock")
    parser.add_argument("--clock", action="store_true", help="publish the bag's time on /clock")
    parser.add_argument(
        "--wait", type=float, default=10.0, metavar="SECONDS", help="for a listener, at most (default: 10)"
    )


def run(arguments: argparse.Namespace) -> int:
    with contextlib.suppress(KeyboardInterrupt), open_player(arguments.bag, arguments.clock) as player:
        player.wait_for_listeners(arguments.wait)
        player.play(arguments.rate)
        while arguments.loop:
            player.play(arguments.rate)
    return 0
