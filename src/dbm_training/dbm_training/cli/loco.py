"""`dbm-train loco`."""

import argparse
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from rich.console import Console
from rich.table import Table

from dbm_perception.errors import DbmError
from dbm_training.cli import options
from dbm_training.data.manifest import Dataset, read_manifest
from dbm_training.training.recipe import load_recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, nargs="+", required=True, metavar="MANIFEST", help="each is a protocol, as day and night"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for each fold's scores and checkpoint")
    parser.add_argument("--recipe", nargs="+", default=["paper"], help="names, files or `default`: a row each")
    parser.add_argument("--cameras", nargs="+", default=[], metavar="VIEW", help="to leave out (default: each)")
    options.add_settings(parser)
    parser.epilog = "After an interruption, the same command goes on where it stopped."


def _folds(manifests: list[Path], wanted: list[str]) -> dict[str, tuple[Dataset, str]]:
    """By column title: the data, and the camera to leave out."""
    every = [
        (number, data, view)
        for number, data in enumerate(map(read_manifest, manifests), 1)
        for view in sorted({row.view for row in data.samples})
    ]
    counts, wanted = Counter(view for *_, view in every), [camera.lower() for camera in wanted]
    if unknown := sorted(set(wanted) - set(counts)):
        raise DbmError(f"there is no view '{unknown[0]}' (there are {', '.join(counts)})")
    return {
        view if counts[view] == 1 else f"{number}.{view}": (data, view)
        for number, data, view in every
        if view in wanted or not wanted
    }


def run(arguments: argparse.Namespace) -> int:
    overrides = options.settings(arguments)
    recipes = {
        Path(name).stem: load_recipe(None if name == "default" else name, overrides) for name in arguments.recipe
    }
    if len(recipes) < len(arguments.recipe):
        raise DbmError("two recipes have the same name")
    folds = _folds(arguments.data, arguments.cameras)

    from dbm_training.loco import run_fold, split_fold
    from dbm_training.training.cluster import joined_cluster

    for recipe in recipes.values():  # so that the last fold's fault does not show after days
        for data, camera in folds.values():
            split_fold(data, camera, recipe)
    with joined_cluster() as cluster:
        scores = {
            name: [
                run_fold(*fold, recipe, arguments.out / quote(f"{name}-{title}.json", safe=""), cluster)
                for title, fold in folds.items()
            ]
            for name, recipe in recipes.items()
        }
    for top in (1, 5) if cluster.leads else ():
        table = Table(f"Top-{top} %, camera left out", *folds, "mean")
        for name, results in scores.items():
            values = [result[f"top_{top}"] * 100 for result in results]
            table.add_row(name, *(f"{value:.2f}" for value in (*values, sum(values) / len(values))))
        Console(markup=False, width=200).print(table)
    return 0
