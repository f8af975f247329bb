"""The training loop."""

import os
import time
from collections.abc import Iterable, Sequence

import torch
from torch.utils.data import DataLoader

from dbm_perception.errors import DbmError
from dbm_perception.progress import progress
from dbm_training.data.batches import Batch, Batches
from dbm_training.data.manifest import Dataset
from dbm_training.network.dbmnet import DbmNet
from dbm_training.network.losses import dbmnet_loss
from dbm_training.training.averaging import weight_average
from dbm_training.training.checkpoint import Checkpoint, Stateful
from dbm_training.training.cluster import Cluster
from dbm_training.training.optimisers import learning_rate, make_optimisers
from dbm_training.training.recipe import Recipe
from dbm_training.training.validation import BestEpoch

CHECKPOINT_SECONDS = 30.0
_MAX_LOADERS = 12


def _loaded(batches: Batches, first_step: int, cluster: Cluster) -> Iterable[Batch]:
    # On a CPU the step needs every core; a GPU needs feeding.
    cores = len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    workers = min(_MAX_LOADERS, cores) if cluster.device.type == "cuda" else 0
    loader = DataLoader(batches, batch_size=None, sampler=range(first_step, len(batches)), num_workers=workers)
    return progress(loader, "Training", len(batches), first_step) if cluster.leads else loader


def train(
    network: DbmNet, data: Dataset, empty_seats: Sequence[str], recipe: Recipe, checkpoint: Checkpoint, cluster: Cluster
) -> None:
    """Train in place, going on from the checkpoint if there is one."""
    batches = Batches(data, empty_seats, recipe, cluster.rank, cluster.size)
    network.to(cluster.device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimisers, best = make_optimisers(network, recipe), BestEpoch(data.split("val"), data.actions)
    average = weight_average(network)
    parts: dict[str, Stateful] = {"network": network, "best": best, "average": average, **optimisers}
    first_step = 0
    if saved := cluster.leaders(checkpoint.load() if cluster.leads else None):
        first_step = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    forward, saved_at = cluster.synchronised(network), time.monotonic()
    for step, loaded in enumerate(_loaded(batches, first_step, cluster), first_step):
        batch = Batch(*(tensor.to(cluster.device) for tensor in loaded))
        loss = dbmnet_loss(forward(batch.pictures), batch, recipe, cluster.size)
        if not loss.isfinite():
            raise DbmError(f"training diverged at step {step}: lower the recipe's learning_rate")
        network.zero_grad()
        torch.autograd.backward(loss)
        if recipe.max_gradient_norm:
            torch.nn.utils.clip_grad_norm_(network.parameters(), recipe.max_gradient_norm)
        for optimiser in optimisers.values():
            for group in optimiser.param_groups:
                group["lr"] = learning_rate(recipe, (step + 0.5) / len(batches))
            optimiser.step()
        if not cluster.leads:
            continue
        if recipe.keep == "average":
            average.update_parameters(network)
        if recipe.keep == "best" and batches.ends_an_epoch(step):
            best.consider(network)
        if step + 1 == len(batches) or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            checkpoint.save(step + 1, parts)
            saved_at = time.monotonic()
    best.restore(network)
    if recipe.keep == "average":
        network.load_state_dict(average.module.state_dict())
    network.eval()
