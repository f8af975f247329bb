"""`dbm-train evaluate`."""

import argparse
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from dbm_perception.atomic import atomic_folder, require_unused
from dbm_training.cli.scoring import ALL_SPLITS, add_scoring_options, chosen_samples, open_inputs
from dbm_training.data.manifest import SPLITS

_COLUMNS = {"accuracy": "top-1", "top_5": "top-5", "ece": "ECE", "unfamiliar": "unfamiliar"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="MANIFEST", help="the labelled pictures")
    parser.add_argument("--split", choices=(*SPLITS, ALL_SPLITS), default="test", help="default: test")
    add_scoring_options(parser)


def _print_views(metrics: dict[str, Any]) -> None:
    table = Table("view", "frames", *_COLUMNS.values())
    for view, scores in [("all views", metrics), *metrics["views"].items()]:
        table.add_row(view, f"{scores['frames']:,}", *(f"{scores[name]:.1%}" for name in _COLUMNS))
    Console(markup=False, emoji=False).print(table)


def run(arguments: argparse.Namespace) -> int:
    require_unused(arguments.out)
    model, data, mapping = open_inputs(arguments)
    samples = chosen_samples(data, arguments.split, mapping, arguments.max_frames)
    with atomic_folder(arguments.out) as draft:
        from dbm_training.analysis.evaluation import evaluate  # takes seconds to load: refuse bad input first

        about = {"data": str(arguments.data), "split": arguments.split}
        metrics = evaluate(model, data, samples, mapping, about, draft)
    _print_views(metrics)
    print(f"Wrote {arguments.out / 'report.html'}")
    return 0
