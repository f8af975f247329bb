"""The full mode: a short, gentle training of the backbone."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import Precision
from dbm_training.data.manifest import Dataset, Sample
from dbm_training.export.backbones import exported_backbones
from dbm_training.network.weights import WEIGHTS_NAME, starting_network, weights_file
from dbm_training.training.checkpoint import Checkpoint
from dbm_training.training.cluster import joined_cluster
from dbm_training.training.loop import train
from dbm_training.training.recipe import Recipe

_PICTURES = 2500
_GENTLE = {
    "learning_rate": 1e-3,
    "optimiser": "muon",
    "rate_drops": (),
    "keep": "last",
    "triplets": "in_batch",
    "queries": "none",
    "frozen_stride": 8,
    "view_weight": 0,
    "action_triplet_weight": 0,
    "view_triplet_weight": 0,
    "emphasis": {},
    "splice_share": 0.4,
}


def tuned_backbones(
    source: ModelFolder, rows: list[Sample], empty_seats: Sequence[str], recipe: Recipe
) -> tuple[dict[Precision, bytes], dict[str, bytes]]:
    """The exported backbones, and the weights file. Actions that were not recorded take no part, and may suffer."""
    data = Dataset(rows)
    changes = _GENTLE | {"start_from": str(source.path.resolve()), "epochs": max(1, _PICTURES // len(rows))}
    recipe = structs.replace(recipe, **changes)
    network = starting_network(recipe, data.actions, len(data.views))
    with tempfile.TemporaryDirectory() as scratch, joined_cluster() as cluster:
        train(network, data, empty_seats, recipe, Checkpoint(Path(scratch) / "model", ""), cluster)
    return exported_backbones(network.cpu(), rows, recipe), {WEIGHTS_NAME: weights_file(network)}
