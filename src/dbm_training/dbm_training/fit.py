"""From a manifest to a model folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dbm_perception.atomic import require_unused
from dbm_perception.camera.picture import picture_from_file
from dbm_perception.model.actions import Kind, kinds_of
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import WheelSide
from dbm_perception.progress import progress
from dbm_training.data.manifest import SPLITS, Dataset
from dbm_training.export.backbones import refuse_unexportable
from dbm_training.export.package import package
from dbm_training.network.weights import starting_network
from dbm_training.training.checkpoint import Checkpoint, run_id
from dbm_training.training.cluster import joined_cluster
from dbm_training.training.loop import train
from dbm_training.training.recipe import Recipe


@dataclass(frozen=True)
class DataNotes:
    """What the pictures cannot tell."""

    kinds: Mapping[str, Kind] = field(default_factory=dict)
    wheel_side: WheelSide = "left"
    terms: str = "not stated"


def check_pictures(data: Dataset, empty_seats: Sequence[str] = ()) -> None:
    """A damaged picture should stop the run now, not after the training."""
    for path in progress([*(sample.path for sample in data.samples), *empty_seats], "Checking pictures"):
        picture_from_file(Path(path), (1, 1))


def fit(data: Dataset, empty_seats: Sequence[str], recipe: Recipe, notes: DataNotes, out: Path) -> ModelFolder | None:
    """None in all but the first of torchrun's processes."""
    require_unused(out)
    data.require_trainable()
    description = {
        "actions": kinds_of(data.actions, notes.kinds),
        "views": data.views,
        "wheel_side": notes.wheel_side,
        "training": {
            "data_terms": notes.terms,
            "frames": {split: len(data.split(split)) for split in SPLITS},
            "drivers": {split: len({sample.driver for sample in data.split(split)}) for split in SPLITS},
        },
    }
    network = starting_network(recipe, data.actions, len(data.views))
    checkpoint = Checkpoint(out, run_id(data.split("train"), recipe))
    with joined_cluster() as cluster:
        if cluster.leads and not checkpoint.path.exists():
            check_pictures(data, empty_seats)
            refuse_unexportable(network, data, recipe)
        train(network, data, empty_seats, recipe, checkpoint, cluster)
    if not cluster.leads:
        return None
    folder = package(network.cpu(), data, empty_seats, recipe, description, out)
    checkpoint.path.unlink()
    return folder
