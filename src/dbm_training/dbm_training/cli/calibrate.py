"""`dbm-train calibrate`."""

import argparse
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from dbm_perception.atomic import atomic_folder
from dbm_perception.errors import DbmError
from dbm_training.analysis.logits import CalibrationData, read_logits, run_for_logits
from dbm_training.cli.scoring import add_scoring_options, chosen_samples, open_inputs

_MODEL_OPTIONS = ("model", "precision", "map", "max_frames", "features")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", type=Path, metavar="MANIFEST", help="fit on its val rows, and score its test rows")
    source.add_argument("--logits", type=Path, metavar="NPZ", help="any other model's saved logits and features")
    add_scoring_options(parser)
    parser.add_argument("--features", choices=("disentangled", "backbone"), help="CARING's input (default: the first)")
    parser.epilog = "The model folder is not changed. docs/analysis.md describes the .npz file."


def _calibration_data(arguments: argparse.Namespace) -> tuple[CalibrationData, dict[str, str]]:
    if arguments.logits:
        if given := [name for name in _MODEL_OPTIONS if getattr(arguments, name)]:
            raise DbmError(f"--{given[0].replace('_', '-')} goes with --data, not with --logits")
        return read_logits(arguments.logits), {"logits": str(arguments.logits)}
    model, data, mapping = open_inputs(arguments)
    splits = [chosen_samples(data, split, mapping, arguments.max_frames) for split in ("val", "test")]
    stage = arguments.features or "disentangled"
    about = {**model.description(), "data": str(arguments.data), "features": stage}
    return run_for_logits(model, data, splits, mapping, disentangled=stage == "disentangled"), about


def _print_methods(groups: dict[str, Any]) -> None:
    table = Table("method", *(f"ECE, {group}" for group in groups), "Brier", "NLL")
    for method, scores in groups["all"]["methods"].items():
        errors = (f"{group['methods'][method]['ece']:.1%}" for group in groups.values())
        table.add_row(method, *errors, f"{scores['brier']:.3f}", f"{scores['nll']:.3f}")
    Console().print(table)


def run(arguments: argparse.Namespace) -> int:
    with atomic_folder(arguments.out) as draft:
        data, about = _calibration_data(arguments)

        from dbm_training.analysis.comparison import compare_calibrations  # loads PyTorch: refuse bad input first

        metrics = compare_calibrations(data, about, draft)
    _print_methods(metrics["calibration"]["groups"])
    print(f"Wrote {arguments.out / 'report.html'}")
    return 0
