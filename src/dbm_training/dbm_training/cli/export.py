"""`dbm-train export`."""

import argparse

from dbm_perception.atomic import require_unused
from dbm_perception.errors import DbmError
from dbm_perception.model.folder import ModelFolder
from dbm_perception.schema import plain
from dbm_training.cli import options
from dbm_training.data.manifest import read_manifest, read_picture_list
from dbm_training.training.recipe import AFTER_TRAINING, folder_recipe, load_recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_data_and_out(parser)
    options.add_settings(parser)
    options.add_empty_seats(parser)
    parser.epilog = "The train rows give the int8 ranges and what is familiar; the val rows give the calibration."


def run(arguments: argparse.Namespace) -> int:
    require_unused(arguments.out)
    source, data = ModelFolder.open(arguments.model), read_manifest(arguments.data)
    data.require_trainable()
    if unknown := [action for action in data.actions if action not in source.manifest.actions]:
        raise DbmError(f"the model has no action '{unknown[0]}': `dbm-train adapt` or `fit` can add it")
    overrides = options.settings(arguments)
    if fixed := sorted(set(overrides) - AFTER_TRAINING - {"seed"}):
        raise DbmError(f"'{fixed[0]}' cannot be set after training; {' and '.join(sorted(AFTER_TRAINING))} can")
    empty_seats = read_picture_list(arguments.empty) if arguments.empty else []

    from dbm_training.export.package import package
    from dbm_training.network.weights import stored_network

    recipe = load_recipe(None, plain(folder_recipe(source)) | overrides)
    description = {name: getattr(source.manifest, name) for name in ("actions", "views", "wheel_side", "training")}
    options.print_scores(package(stored_network(source, recipe), data, empty_seats, recipe, description, arguments.out))
    return 0
