"""Which optimiser moves which weights, and how fast."""

import math

import torch

from dbm_training.network.dbmnet import DbmNet
from dbm_training.training.muon import Muon
from dbm_training.training.recipe import Recipe

_WARM_UP_SHARE = 0.04
_SGD_MOMENTUM = 0.9


def make_optimisers(network: DbmNet, recipe: Recipe) -> dict[str, torch.optim.Optimizer]:
    """Muon suits only the convolutions that mix channels."""
    if recipe.optimiser == "sgd":
        learning = [weight for weight in network.parameters() if weight.requires_grad]
        return {"sgd": torch.optim.SGD(learning, recipe.learning_rate, _SGD_MOMENTUM, weight_decay=recipe.weight_decay)}
    mixing, decaying, others = [], [], []
    for name, weight in network.named_parameters():
        if not weight.requires_grad:
            continue
        if recipe.optimiser == "muon" and weight.ndim == 4 and weight.shape[1] > 1:
            mixing.append(weight)
        elif weight.ndim > 1 and name != "view_queries":
            decaying.append(weight)
        else:
            others.append(weight)
    groups = [{"params": decaying, "weight_decay": recipe.weight_decay}, {"params": others, "weight_decay": 0.0}]
    optimisers: dict[str, torch.optim.Optimizer] = {
        "adamw": torch.optim.AdamW(groups, recipe.learning_rate, fused=True)
    }
    if mixing:
        optimisers["muon"] = Muon(mixing, recipe.learning_rate, recipe.weight_decay)
    return optimisers


def learning_rate(recipe: Recipe, done: float) -> float:
    """When that share of the run is done."""
    if recipe.rate_drops:
        return recipe.learning_rate * 0.1 ** sum(done * recipe.epochs >= epoch for epoch in recipe.rate_drops)
    decay = 1.0 if recipe.keep == "average" else (1 + math.cos(math.pi * done)) / 2
    return recipe.learning_rate * min(1.0, done / _WARM_UP_SHARE) * decay
