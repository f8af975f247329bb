"""`dbm-train fit`."""

import argparse
from pathlib import Path

from dbm_perception.atomic import require_unused
from dbm_perception.model.actions import NORMAL_DRIVING, Kind
from dbm_perception.model.folder import ModelFolder
from dbm_training.data.manifest import read_manifest, read_picture_list
from dbm_training.training.recipe import load_recipe


def action_kind(text: str) -> tuple[str, Kind]:
    action, _, kind = text.lower().partition("=")
    return action, Kind(kind)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="MANIFEST", help="path,action,view,driver,split")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to make")
    parser.add_argument("--recipe", type=Path, metavar="YAML", help="settings that differ from the default recipe")
    parser.add_argument("--epochs", type=int, help="overrides the recipe")
    parser.add_argument("--seed", type=int, help="overrides the recipe")
    parser.add_argument("--empty", type=Path, metavar="CSV", help="a `path` column of pictures of the empty seat")
    parser.add_argument(
        "--kind",
        type=action_kind,
        action="append",
        default=[],
        metavar="ACTION=KIND",
        help=f"for each action of your own: {', '.join(kind.value for kind in Kind)}",
    )
    parser.add_argument("--wheel-side", choices=("left", "right"), default="left", help="in the training pictures")
    parser.add_argument("--terms", default="not stated", help="the data's licence, to be kept with the model")
    parser.epilog = "After an interruption, the same command goes on where it stopped."


def print_scores(folder: ModelFolder) -> None:
    print(f"{'backbone':9}{'split':6}{'frames':>7}{'top-1':>8}{'normal':>8}{'ECE':>7}{'unfamiliar':>12}")
    for precision, variant in folder.manifest.variants.items():
        for split, scores in variant.scores.items():
            normal = scores["recall_by_action"].get(NORMAL_DRIVING, float("nan"))
            print(
                f"{precision:9}{split:6}{scores['frames']:7}{scores['accuracy']:8.1%}{normal:8.1%}"
                f"{scores['ece']:7.1%}{scores['unfamiliar']:12.1%}"
            )


def run(arguments: argparse.Namespace) -> int:
    require_unused(arguments.out)
    recipe = load_recipe(arguments.recipe, epochs=arguments.epochs, seed=arguments.seed)
    data = read_manifest(arguments.data)
    empty_seats = read_picture_list(arguments.empty) if arguments.empty else []

    from dbm_training.fit import DataNotes, fit  # PyTorch takes seconds to load: refuse bad input first

    notes = DataNotes(dict(arguments.kind), arguments.wheel_side, arguments.terms)
    print_scores(fit(data, empty_seats, recipe, notes, arguments.out))
    print(f"Wrote {arguments.out}")
    return 0
