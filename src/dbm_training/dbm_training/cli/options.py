"""Options and output that the commands which make models share."""

import argparse
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dbm_perception.model.actions import NORMAL_DRIVING, Kind
from dbm_perception.model.folder import ModelFolder


def setting(text: str) -> tuple[str, Any]:
    name, value = text.split("=", 1)
    try:
        return name.strip(), YAML(typ="safe", pure=True).load(value)
    except YAMLError as error:
        raise ValueError(text) from error


def action_kind(text: str) -> tuple[str, Kind]:
    action, _, kind = text.lower().partition("=")
    return action, Kind(kind)


def add_data_and_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="MANIFEST", help="path,action,view,driver,split")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to make")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: the bundled model; it is never changed")


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        type=setting,
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=VALUE",
        dest="settings",
        help="overrides a setting of the recipe",
    )
    parser.add_argument("--epochs", type=int, help="short for --set epochs=")
    parser.add_argument("--seed", type=int, help="short for --set seed=")


def settings(arguments: argparse.Namespace) -> dict[str, Any]:
    short = {name: value for name in ("epochs", "seed") if (value := getattr(arguments, name)) is not None}
    return dict(arguments.settings) | short


def add_empty_seats(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--empty", type=Path, metavar="CSV", help="a `path` column of pictures of the empty seat")


def add_data_notes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--kind",
        type=action_kind,
        action="append",
        default=[],
        metavar="ACTION=KIND",
        help=f"for each action of your own: {', '.join(kind.value for kind in Kind)}",
    )
    parser.add_argument("--wheel-side", choices=("left", "right"), default="left", help="in these pictures")
    parser.add_argument("--terms", default="not stated", help="the data's licence, to be kept with the model")


def print_scores(folder: ModelFolder) -> None:
    print(f"{'backbone':9}{'':7}{'frames':>7}{'top-1':>8}{'normal':>8}{'ECE':>7}{'unfamiliar':>12}")
    for precision, variant in folder.manifest.variants.items():
        for split, scores in variant.scores.items():
            normal = scores["recall_by_action"].get(NORMAL_DRIVING, float("nan"))
            print(
                f"{precision:9}{split:7}{scores['frames']:7}{scores['accuracy']:8.1%}{normal:8.1%}"
                f"{scores['ece']:7.1%}{scores['unfamiliar']:12.1%}"
            )
    print(f"Wrote {folder.path}")
