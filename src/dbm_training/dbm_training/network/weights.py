"""Where a network's weights come from, and the copy that a model folder keeps for later training."""

from pathlib import Path

import safetensors.torch
import torch

from dbm_perception.errors import DbmError
from dbm_perception.model.folder import ModelFolder
from dbm_training.network.backbone import FeatureExtractor
from dbm_training.network.bodies import load_weights
from dbm_training.network.dbmnet import DbmNet
from dbm_training.training.recipe import Recipe, folder_recipe

WEIGHTS_NAME = "network.safetensors"
# The other heads are in the folder's heads files, where adaptation changes them.
_SAVED = ("backbone.", "stray_head.")


def weights_file(network: DbmNet) -> bytes:
    """Matrices in half precision, which is plenty to train on from; statistics as they are."""
    weights = {name: tensor for name, tensor in network.state_dict().items() if name.startswith(_SAVED)}
    return safetensors.torch.save(
        {name: (tensor.half() if tensor.ndim > 1 else tensor).contiguous() for name, tensor in weights.items()}
    )


def _network_on(folder: ModelFolder, recipe: Recipe, action_count: int, view_count: int) -> DbmNet:
    """The folder's backbone, under new heads."""
    theirs = folder_recipe(folder)
    if (theirs.backbone, theirs.keep_head) != (recipe.backbone, recipe.keep_head):
        raise DbmError(f"start_from: that model's backbone is {theirs.backbone}; for another, set it to imagenet")
    network = DbmNet(FeatureExtractor(recipe), action_count, view_count, recipe.queries)
    network.load_state_dict(network.state_dict() | safetensors.torch.load(folder.read(WEIGHTS_NAME)))
    return network


def stored_network(folder: ModelFolder, recipe: Recipe) -> DbmNet:
    """The folder's whole network."""
    head = folder.heads("float").action
    network = _network_on(folder, recipe, len(head.action_bias), len(head.view_bias))
    network.load_head(head)
    return network.eval()


@torch.no_grad()
def _copy_known_actions(folder: ModelFolder, network: DbmNet, actions: list[str]) -> None:
    head = folder.heads("float").action
    weights = head.action_weights * head.view_queries.mean(axis=0)
    for row, action in enumerate(actions):
        # `eating_drinking` starts from the mean of its left and right forms.
        forms = (action, f"{action}_left", f"{action}_right")
        if known := [index for index, name in enumerate(folder.manifest.actions) if name in forms]:
            network.action_head.weight[row] = torch.from_numpy(weights[known].mean(axis=0))
            network.action_head.bias[row] = float(head.action_bias[known].mean())


def starting_network(recipe: Recipe, actions: list[str], view_count: int) -> DbmNet:
    torch.manual_seed(recipe.seed)
    source, path = recipe.start_from, Path(recipe.start_from).expanduser()
    if source in ("imagenet", "random"):
        backbone = FeatureExtractor(recipe, pretrained=source == "imagenet")
    elif source != "bundled" and path.is_file():
        backbone = FeatureExtractor(recipe)
        load_weights(backbone.body, recipe.backbone, path)
    else:
        folder = ModelFolder.open(None if source == "bundled" else path)
        network = _network_on(folder, recipe, len(actions), view_count)
        _copy_known_actions(folder, network, actions)
        return network
    return DbmNet(backbone, len(actions), view_count, recipe.queries)
