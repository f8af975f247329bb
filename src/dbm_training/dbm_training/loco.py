"""Leave one camera out: train without a view, and test on it."""

import json
import logging
from pathlib import Path
from typing import Any

from dbm_perception.errors import DbmError
from dbm_perception.model.metrics import accuracy
from dbm_training.data.manifest import Dataset, Sample
from dbm_training.network.weights import starting_network
from dbm_training.training.checkpoint import Checkpoint, run_id
from dbm_training.training.cluster import Cluster
from dbm_training.training.loop import train
from dbm_training.training.recipe import Recipe
from dbm_training.training.validation import action_indices, network_probabilities

_log = logging.getLogger(__name__)


def split_fold(data: Dataset, camera: str, recipe: Recipe) -> tuple[Dataset, list[Sample]]:
    """The other cameras' train and val rows, and this camera's rows of every driver who is in neither.

    Where all cameras film all drivers, those are the test drivers. Where each has drivers of its own, they are all.
    """
    others = Dataset([row for row in data.samples if row.view != camera and row.split != "test"])
    seen = {row.driver for row in others.samples}
    tested = [row for row in data.samples if row.view == camera and row.driver not in seen]
    needed = ("train", "val") if recipe.keep == "best" else ("train",)
    if missing := [split for split in needed if not others.split(split)]:
        raise DbmError(f"without camera '{camera}', the manifest has no '{missing[0]}' rows")
    if not tested:
        raise DbmError(f"camera '{camera}' shows no driver who is not trained on: it needs test rows")
    if unknown := sorted({row.action for row in [*others.samples, *tested]} - set(others.actions)):
        raise DbmError(f"without camera '{camera}', no train row has the action '{unknown[0]}'")
    return others, tested


def _stored_scores(result: Path, run: str) -> dict[str, Any] | None:
    if not result.exists():
        return None
    scores: dict[str, Any] = json.loads(result.read_text())
    if scores["run_id"] != run:
        raise DbmError(f"{result} is from a run with other data or settings: remove it, or choose another --out")
    return scores


def run_fold(data: Dataset, camera: str, recipe: Recipe, result: Path, cluster: Cluster) -> dict[str, Any]:
    """The float network's scores, kept in `result` so that a finished fold is not run again."""
    others, tested = split_fold(data, camera, recipe)
    run = run_id([*others.split("train"), *tested], recipe)
    if stored := cluster.leaders(_stored_scores(result, run) if cluster.leads else None):
        return stored
    _log.info("%s: training without camera %s", result.stem, camera)
    network, checkpoint = starting_network(recipe, others.actions, len(others.views)), Checkpoint(result, run)
    train(network, others, [], recipe, checkpoint, cluster)
    scores: dict[str, Any] = {}
    if cluster.leads:
        probabilities, labels = network_probabilities(network, tested), action_indices(tested, others.actions)
        scores = {"run_id": run, "frames": len(tested)}
        scores |= {f"top_{top}": accuracy(probabilities, labels, top) for top in (1, 5)}
        draft = result.with_suffix(".part")
        draft.write_text(json.dumps(scores) + "\n")
        draft.replace(result)
        checkpoint.path.unlink()
    return cluster.leaders(scores)
