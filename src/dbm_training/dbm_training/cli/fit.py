"""`dbm-train fit`."""

import argparse

from dbm_perception.atomic import require_unused
from dbm_perception.model.actions import kinds_of
from dbm_training.cli import options
from dbm_training.data.manifest import read_manifest, read_picture_list
from dbm_training.training.recipe import load_recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_data_and_out(parser)
    parser.add_argument("--recipe", help="a shipped recipe's name, or a YAML file of what differs from the default")
    options.add_settings(parser)
    options.add_empty_seats(parser)
    options.add_data_notes(parser)
    parser.epilog = "After an interruption, the same command goes on where it stopped."


def run(arguments: argparse.Namespace) -> int:
    require_unused(arguments.out)
    recipe = load_recipe(arguments.recipe, options.settings(arguments))
    data = read_manifest(arguments.data)
    data.require_trainable()
    kinds = kinds_of(data.actions, dict(arguments.kind))
    empty_seats = read_picture_list(arguments.empty) if arguments.empty else []

    from dbm_training.fit import DataNotes, fit  # PyTorch takes seconds to load: refuse bad input first

    if folder := fit(data, empty_seats, recipe, DataNotes(kinds, arguments.wheel_side, arguments.terms), arguments.out):
        options.print_scores(folder)
    return 0
