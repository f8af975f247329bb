"""The training loop."""

import math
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
from dbm_training.training.recipe import Recipe

CHECKPOINT_SECONDS = 30.0
_WARM_UP_SHARE = 0.04
_MAX_GRADIENT_NORM = 5.0


def _optimiser(network: DbmNet, recipe: Recipe) -> torch.optim.Optimizer:
    learning = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    decays = {name for name, weight in learning if weight.ndim > 1 and name != "view_queries"}
    groups = [
        {
            "params": [weight for name, weight in learning if name in decays],
            "weight_decay": recipe.weight_decay,
        },
        {"params": [weight for name, weight in learning if name not in decays], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, recipe.learning_rate, fused=True)


def _rate_factor(done: float) -> float:
    return min(1.0, done / _WARM_UP_SHARE) * (1 + math.cos(math.pi * done)) / 2


def train(network: DbmNet, batches: Batches, recipe: Recipe, checkpoint: Checkpoint) -> None:
    """Train in place, going on from the checkpoint if there is one. Leaves the network on the CPU."""
    on_gpu = torch.cuda.is_available()
    device = torch.device("cuda" if on_gpu else "cpu")
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = _optimiser(network, recipe)
    parts: dict[str, Stateful] = {"network": network, "optimiser": optimiser}
    steps, first_step = len(batches), checkpoint.restore(parts)
    # On a CPU the step needs every core; a GPU needs feeding.
    workers = min(12, len(os.sched_getaffinity(0))) if on_gpu else 0
    loader = DataLoader(batches, batch_size=None, sampler=range(first_step, steps), num_workers=workers)
    saved_at = time.monotonic()
    for step, loaded in enumerate(progress(loader, "Training", steps, first_step), first_step):
        batch = Batch(*(tensor.to(device) for tensor in loaded))
        for group in optimiser.param_groups:
            group["lr"] = recipe.learning_rate * _rate_factor((step + 0.5) / steps)
        loss = dbmnet_loss(network(batch.pictures), batch, recipe)
        if not loss.isfinite():
            raise DbmError(f"training diverged at step {step}: lower the recipe's learning_rate")
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
        optimiser.step()
        if step + 1 == steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            checkpoint.save(step + 1, parts)
            saved_at = time.monotonic()
    network.cpu().eval()
