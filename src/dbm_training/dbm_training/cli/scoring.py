"""What `evaluate` and `calibrate` share: a model, a manifest, and how the one's actions meet the other's."""

import argparse
import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dbm_perception.errors import DbmError
from dbm_perception.model.folder import ModelFolder
from dbm_training.analysis.mapping import NO_LABEL, LabelMapping
from dbm_training.analysis.outputs import ExportedModel
from dbm_training.calibration.features import at_most
from dbm_training.cli.pairs import pair, pairs_to_dict
from dbm_training.data.manifest import SPLITS, Dataset, Sample, plain_name, read_manifest

ALL_SPLITS = "all"
_log = logging.getLogger(__name__)


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def add_scoring_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for report.html and metrics.json")
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: the bundled model")
    parser.add_argument("--precision", choices=("float", "int8"), help="default: float, if the model has it")
    parser.add_argument("--wheel-side", choices=("left", "right"), default="left", help="in the manifest's pictures")
    parser.add_argument(
        "--map",
        type=pair,
        action="extend",
        nargs="+",
        default=[],
        metavar="MODEL_ACTION=DATA_ACTION",
        help="count one of the model's actions as this label",
    )
    parser.add_argument("--max-frames", type=_positive, metavar="N", help="use about N frames of a split, at random")


def open_inputs(arguments: argparse.Namespace) -> tuple[ExportedModel, Dataset, LabelMapping]:
    model = ExportedModel(ModelFolder.open(arguments.model), arguments.precision, arguments.wheel_side)
    data = read_manifest(arguments.data)
    own = pairs_to_dict(arguments.map, plain_name)
    mapping = LabelMapping(model.actions, {sample.action for sample in data.samples}, own)
    for action, label in mapping.renamed.items():
        _log.info("The model's %s counts as %s", action, label)
    return model, data, mapping


def chosen_samples(data: Dataset, split: str, mapping: LabelMapping, limit: int | None) -> Sequence[Sample]:
    samples = data.samples if split == ALL_SPLITS else data.split(split)
    if not samples:
        raise DbmError(f"the manifest has no '{split}' rows, only {' and '.join(filter(data.split, SPLITS))}")
    samples = at_most(samples, limit or len(samples), seed=0)
    labels = mapping.labels(samples)
    unknown = Counter(sample.action for sample, label in zip(samples, labels, strict=True) if label == NO_LABEL)
    for action, count in unknown.items():
        _log.warning(
            "Not scored: %d %s pictures of %s, which the model does not know (see --map)", count, split, action
        )
    return samples
