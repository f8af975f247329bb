"""Where a network's weights come from, and the copy that a model folder keeps for later training."""

import safetensors.torch
import torch

from dbm_perception.errors import DbmError
from dbm_perception.model.folder import ModelFolder
from dbm_training.network.backbone import FeatureExtractor
from dbm_training.network.dbmnet import DbmNet
from dbm_training.training.recipe import Recipe

WEIGHTS_NAME = "network.safetensors"


def weights_file(network: DbmNet) -> bytes:
    """Matrices in half precision, which is plenty to train on from; statistics as they are."""
    weights = network.state_dict().items()
    return safetensors.torch.save(
        {name: (tensor.half() if tensor.ndim > 1 else tensor).contiguous() for name, tensor in weights}
    )


def starting_folder(recipe: Recipe) -> ModelFolder | None:
    if recipe.start_from in ("imagenet", "random"):
        return None
    return ModelFolder.open(None if recipe.start_from == "bundled" else recipe.start_from)


def _continue_from(folder: ModelFolder, network: DbmNet, actions: list[str]) -> None:
    weights = safetensors.torch.load(folder.read(WEIGHTS_NAME))
    prefix = "backbone."
    network.backbone.load_state_dict(
        {name.removeprefix(prefix): tensor for name, tensor in weights.items() if name.startswith(prefix)}
    )
    known = list(folder.manifest.actions)
    with torch.no_grad():
        for part in ("weight", "bias"):
            getattr(network.stray_head, part).copy_(weights[f"stray_head.{part}"])
            for row, action in enumerate(actions):
                if action in known:
                    getattr(network.action_head, part)[row] = weights[f"action_head.{part}"][known.index(action)]


def starting_network(recipe: Recipe, actions: list[str], view_count: int) -> DbmNet:
    folder = starting_folder(recipe)
    if folder and (backbone := folder.manifest.training["recipe"]["backbone"]) != recipe.backbone:
        raise DbmError(f"start_from: that model's backbone is {backbone}; for another, set `start_from: imagenet`")
    torch.manual_seed(recipe.seed)
    network = DbmNet(FeatureExtractor(recipe, recipe.start_from == "imagenet"), len(actions), view_count)
    if folder:
        _continue_from(folder, network, actions)
    return network
