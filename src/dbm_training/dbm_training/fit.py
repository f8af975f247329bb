"""From a manifest to a model folder."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dbm_perception.atomic import require_unused
from dbm_perception.camera.picture import picture_from_file
from dbm_perception.model.actions import Kind, kinds_of
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import WheelSide
from dbm_perception.progress import progress
from dbm_training.data.batches import Batches
from dbm_training.data.manifest import SPLITS, Dataset
from dbm_training.export.package import package
from dbm_training.network.weights import starting_network
from dbm_training.training.checkpoint import Checkpoint
from dbm_training.training.loop import train
from dbm_training.training.recipe import Recipe


@dataclass(frozen=True)
class DataNotes:
    """What the pictures cannot tell."""

    kinds: Mapping[str, Kind] = field(default_factory=dict)
    wheel_side: WheelSide = "left"
    terms: str = "not stated"


def _run_id(data: Dataset, recipe: Recipe) -> str:
    digest = hashlib.sha256(recipe.model_dump_json(exclude={"unfamiliar_share"}).encode())
    for sample in data.split("train"):
        digest.update(f"{Path(sample.path).name} {sample.action} {sample.view}\n".encode())
    return digest.hexdigest()


def fit(data: Dataset, empty_seats: Sequence[str], recipe: Recipe, notes: DataNotes, out: Path) -> ModelFolder:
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
            "recipe": recipe.model_dump(),
        },
    }
    # A damaged picture should stop the run now, not after the training.
    for path in progress([*(sample.path for sample in data.samples), *empty_seats], "Checking pictures"):
        picture_from_file(Path(path), (1, 1))

    network = starting_network(recipe, data.actions, len(data.views))
    checkpoint = Checkpoint(out, _run_id(data, recipe))
    train(network, Batches(data, empty_seats, recipe), recipe, checkpoint)
    folder = package(network, data, empty_seats, recipe, description, out)
    checkpoint.path.unlink()
    return folder
