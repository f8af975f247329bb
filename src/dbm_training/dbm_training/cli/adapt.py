"""`dbm-train adapt`."""

import argparse
import tempfile
from pathlib import Path

from msgspec import structs

from dbm_perception.atomic import require_unused
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import NORMAL_DRIVING, Kind, kinds_of
from dbm_perception.model.folder import ModelFolder
from dbm_training.adaptation.adapt import Adaptation
from dbm_training.adaptation.folds import make_plan
from dbm_training.adaptation.mirror import mirrored_copy
from dbm_training.analysis.mapping import LabelMapping
from dbm_training.cli import options
from dbm_training.data.manifest import Dataset, read_manifest, read_picture_list
from dbm_training.training.recipe import Recipe, folder_recipe

_PERTURBATION = {"augmentation": "dbm", "remounting": 0.5}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_data_and_out(parser)
    parser.add_argument("--full", action="store_true", help="train the backbone too; an Edge TPU then needs a compile")
    parser.add_argument("--seed", type=int, default=0, help="of the perturbations")
    options.add_empty_seats(parser)
    options.add_data_notes(parser)


def _actions(source: ModelFolder, data: Dataset, own_kinds: dict[str, Kind]) -> dict[str, Kind]:
    """The model's, and then those of the train rows that none of its actions counts as."""
    known, shown = source.manifest.actions, {row.action for row in data.samples}
    covered = LabelMapping(list(known), shown).classes
    if len(data.actions) < 2:
        raise DbmError(f"the train rows hold {len(data.actions)} of the two or more actions that adaptation needs")
    if untaught := sorted(shown - {*covered, *data.actions}):
        raise DbmError(f"the action '{untaught[0]}' is neither the model's nor in a train row")
    new = [action for action in data.actions if action not in covered]
    return kinds_of([*known, *new], known | own_kinds)


def _report(folder: ModelFolder, held_out: str) -> None:
    if not held_out:
        print("Not validated: all frames are of one driver and one recording. Add another of either for scores.")
        print(f"Wrote {folder.path}")
        return
    print(f"Scores on {held_out}:")
    options.print_scores(folder)
    scores = folder.manifest.variants[folder.manifest.finest_precision].scores
    if scores["after"]["accuracy"] < scores["before"]["accuracy"]:
        print("The adapted model is less accurate than the original on these frames: check the labels.")


def run(arguments: argparse.Namespace) -> int:
    require_unused(arguments.out)
    source, data = ModelFolder.open(arguments.model), read_manifest(arguments.data)
    if source.path.resolve() in arguments.out.resolve().parents:
        raise DbmError(f"--out lies inside {source.path}, which is never changed")
    actions = _actions(source, data, dict(arguments.kind))
    if NORMAL_DRIVING in actions and NORMAL_DRIVING not in data.actions:
        raise DbmError(f"the train rows have no {NORMAL_DRIVING}: fitted without it, a model raises false alerts")
    empty_seats = read_picture_list(arguments.empty) if arguments.empty else []
    width, height = size = source.manifest.preprocessing.size
    recipe = folder_recipe(source) if arguments.full else Recipe(width=width, height=height)
    recipe = structs.replace(recipe, **_PERTURBATION | {"seed": abs(arguments.seed)})
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.wheel_side != source.manifest.wheel_side:
            data, empty_seats = mirrored_copy(data, empty_seats, list(actions), size, Path(scratch))
        # Each fold of the full mode is a training of its own.
        plan = make_plan(data, max_folds=1 if arguments.full else 4)
        mapping = LabelMapping(list(actions), {row.action for row in data.samples})
        adaptation = Adaptation(source, actions, mapping, plan, empty_seats, recipe, arguments.full)
        _report(adaptation.write({"data_terms": arguments.terms}, arguments.out), plan.held_out)
    return 0
