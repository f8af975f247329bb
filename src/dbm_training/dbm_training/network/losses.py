"""DBMNet's loss."""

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


def _in_batch_triplets(outputs: Outputs, batch: Batch, margin: float) -> tuple[torch.Tensor, torch.Tensor]:
    same_action, same_view = batch.actions[:, None] == batch.actions, batch.views[:, None] == batch.views
    only_action, only_view = same_action & ~same_view, same_view & ~same_action
    return (
        triplet_loss(outputs.disentangled, only_action, only_view, margin),
        triplet_loss(outputs.features, only_view, only_action, margin),
    )


def _paper_triplets(outputs: Outputs, batch: Batch, margin: float) -> tuple[torch.Tensor, torch.Tensor]:
    actions, views = batch.actions.chunk(3), batch.views.chunk(3)
    complete = (actions[0] != actions[1]) & (views[0] != views[2])

    def summed(anchor: torch.Tensor, positive: torch.Tensor, negative: torch.Tensor) -> torch.Tensor:
        return (functional.triplet_margin_loss(anchor, positive, negative, margin, reduction="none") * complete).sum()

    anchor, same_view, same_action = outputs.disentangled.chunk(3)
    return summed(anchor, same_action, same_view), summed(*outputs.features.chunk(3))


def dbmnet_loss(outputs: Outputs, batch: Batch, recipe: Recipe, processes: int = 1) -> torch.Tensor:
    anchors = len(batch.actions)
    labelled = Outputs(*(output[:anchors] for output in outputs))
    is_stray = torch.arange(len(batch.pictures), device=batch.actions.device) >= anchors
    # Multiplied by 0 rather than left out, as distributed training wants a gradient for every weight.
    loss = bool(recipe.strays_per_batch) * functional.binary_cross_entropy_with_logits(
        outputs.stray_logits, is_stray.float()
    )
    if recipe.draws_triplets:
        anchors //= 3
        # The processes' gradients are averaged, which would make a sum over the batch smaller.
        by_action, by_view = (processes * part for part in _paper_triplets(labelled, batch, recipe.triplet_margin))
    else:
        by_action, by_view = _in_batch_triplets(labelled, batch, recipe.triplet_margin)
    action_logits, view_logits = labelled.action_logits[:anchors], labelled.view_logits[:anchors]
    return (
        loss
        + functional.cross_entropy(action_logits, batch.actions[:anchors], label_smoothing=recipe.label_smoothing)
        + recipe.view_weight * functional.cross_entropy(view_logits, batch.views[:anchors])
        + recipe.action_triplet_weight * by_action
        + recipe.view_triplet_weight * by_view
    )
