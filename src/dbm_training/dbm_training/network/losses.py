"""DBMNet's loss, with the triplets drawn inside the batch."""

import torch
from torch.nn import functional

from dbm_training.data.batches import Batch
from dbm_training.network.dbmnet import Outputs
from dbm_training.training.recipe import Recipe


def triplet_loss(features: torch.Tensor, positive: torch.Tensor, negative: torch.Tensor, margin: float) -> torch.Tensor:
    """The mean hinge over every triplet that the two (anchor, other) masks allow; 0 if they allow none."""
    unit = functional.normalize(features, dim=1)
    distances = (2 - 2 * unit @ unit.T).clamp_min(1e-6).sqrt()
    hinges = (distances[:, :, None] - distances[:, None, :] + margin).relu()
    allowed = positive[:, :, None] & negative[:, None, :]
    return (hinges * allowed).sum() / allowed.sum().clamp_min(1)


def dbmnet_loss(outputs: Outputs, batch: Batch, recipe: Recipe) -> torch.Tensor:
    labelled = Outputs(*(output[: len(batch.actions)] for output in outputs))
    same_action = batch.actions[:, None] == batch.actions
    same_view = batch.views[:, None] == batch.views
    only_action, only_view = same_action & ~same_view, same_view & ~same_action
    is_stray = torch.arange(len(batch.pictures), device=batch.actions.device) >= len(batch.actions)
    margin = recipe.triplet_margin
    return (
        functional.cross_entropy(labelled.action_logits, batch.actions, label_smoothing=recipe.label_smoothing)
        + recipe.view_weight * functional.cross_entropy(labelled.view_logits, batch.views)
        + recipe.action_triplet_weight * triplet_loss(labelled.disentangled, only_action, only_view, margin)
        + recipe.view_triplet_weight * triplet_loss(labelled.features, only_view, only_action, margin)
        + functional.binary_cross_entropy_with_logits(outputs.stray_logits, is_stray.float())
    )
