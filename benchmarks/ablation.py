"""The default recipe with one part taken out at a time: the float network's scores on unseen drivers."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from dbm_perception.model.actions import NORMAL_DRIVING
from dbm_perception.process import keep_freed_memory
from dbm_training.cli import options
from dbm_training.data.manifest import Dataset, read_manifest
from dbm_training.network.weights import starting_network
from dbm_training.training.checkpoint import Checkpoint
from dbm_training.training.cluster import joined_cluster
from dbm_training.training.loop import train
from dbm_training.training.recipe import Recipe, load_recipe
from dbm_training.training.validation import action_indices, network_probabilities

_NO_TRIPLETS = {"action_triplet_weight": 0, "view_triplet_weight": 0}
_NO_DISENTANGLEMENT = {"queries": "none", "view_weight": 0}
VARIANTS: dict[str, tuple[str | None, dict[str, Any]]] = {
    "default": (None, {}),
    "no_triplets": (None, _NO_TRIPLETS),
    "no_disentanglement": (None, _NO_DISENTANGLEMENT),
    "neither": (None, _NO_TRIPLETS | _NO_DISENTANGLEMENT),
    "no_splicing": (None, {"splice_share": 0}),
    "no_averaging": (None, {"keep": "last"}),
    "from_imagenet": (None, {"start_from": "imagenet"}),
    "plain": ("plain", {}),
}


def scores(data: Dataset, recipe: Recipe, splits: list[str]) -> list[float]:
    network, results = starting_network(recipe, data.actions, len(data.views)), []
    with tempfile.TemporaryDirectory() as scratch, joined_cluster() as cluster:
        train(network, data, [], recipe, Checkpoint(Path(scratch) / "model", ""), cluster)
    for rows in map(data.split, splits):
        labels = action_indices(rows, data.actions)
        right = network_probabilities(network, rows).argmax(axis=1) == labels
        results += [right.mean(), right[labels == data.actions.index(NORMAL_DRIVING)].mean()]
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="MANIFEST")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--splits", nargs="+", choices=("val", "test"), default=["val", "test"])
    options.add_settings(parser)
    arguments = parser.parse_args()
    keep_freed_memory(1 << 30)
    data = read_manifest(arguments.data)
    print("| |", " | ".join(f"{split} top-1 | {split} normal" for split in arguments.splits), "|")
    print("|---" * (1 + 2 * len(arguments.splits)) + "|")
    for name in arguments.variants:
        base, changes = VARIANTS[name]
        recipe = load_recipe(base, options.settings(arguments) | changes)
        print(f"| {name} |", " | ".join(f"{value:.1%}" for value in scores(data, recipe, arguments.splits)), "|")


if __name__ == "__main__":
    main()
