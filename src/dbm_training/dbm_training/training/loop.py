"""The training loop."""

import os
import time

import torch
from torch.utils.data import DataLoader

from dbm_perception.errors import DbmError
from dbm_perception.progress import progress
from dbm_training.data.batches import Batch, Batches
from dbm_training.network.dbmnet import DbmNet
from dbm_training.network.losses import dbmnet_loss
from dbm_training.training.checkpoint import Checkpoint, Stateful
from dbm_training.training.optimisers import learning_rate, make_optimisers
from dbm_training.training.recipe import Recipe

CHECKPOINT_SECONDS = 30.0
_MAX_GRADIENT_NORM = 5.0


def train(network: DbmNet, batches: Batches, recipe: Recipe, checkpoint: Checkpoint) -> None:
    """Train in place, going on from the checkpoint if there is one. Leaves the network on the CPU."""
    on_gpu = torch.cuda.is_available()
    device = torch.device("cuda" if on_gpu else "cpu")
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimisers = make_optimisers(network, recipe)
    parts: dict[str, Stateful] = {"network": network, **optimisers}
    steps, first_step = len(batches), checkpoint.restore(parts)
    # On a CPU the step needs every core; a GPU needs feeding.
    workers = min(12, len(os.sched_getaffinity(0))) if on_gpu else 0
    loader = DataLoader(batches, batch_size=None, sampler=range(first_step, steps), num_workers=workers)
    saved_at = time.monotonic()
    for step, loaded in enumerate(progress(loader, "Training", steps, first_step), first_step):
        batch = Batch(*(tensor.to(device) for tensor in loaded))
        loss = dbmnet_loss(network(batch.pictures), batch, recipe)
        if not loss.isfinite():
            raise DbmError(f"training diverged at step {step}: lower the recipe's learning_rate")
        network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
        for optimiser in optimisers.values():
            for group in optimiser.param_groups:
                group["lr"] = learning_rate(recipe, (step + 0.5) / steps)
            optimiser.step()
        if step + 1 == steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            checkpoint.save(step + 1, parts)
            saved_at = time.monotonic()
    network.cpu().eval()
