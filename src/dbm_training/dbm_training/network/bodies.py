"""The ImageNet networks that a backbone is cut from."""

import pickle
from typing import Any

import timm
import torch
import torchvision
from safetensors import SafetensorError
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.models import load_state_dict
from torch import nn

from dbm_perception.errors import DbmError, one_line

SQUEEZENET = "squeezenet1_1"


class _SqueezeNet(nn.Module):
    """torchvision's, behind the part of timm's interface that we use."""

    def __init__(self, pretrained: bool, weights_file: str | None) -> None:
        super().__init__()
        network = torchvision.models.squeezenet1_1(weights="DEFAULT" if pretrained and not weights_file else None)
        if weights_file:
            network.load_state_dict(load_state_dict(weights_file))
        self.features = network.features
        self.pretrained_cfg = {"mean": IMAGENET_DEFAULT_MEAN, "std": IMAGENET_DEFAULT_STD}

    def forward_features(self, pictures: torch.Tensor) -> Any:
        return self.features(pictures)

    def forward_head(self, feature_map: torch.Tensor, pre_logits: bool) -> torch.Tensor:
        return feature_map.mean((2, 3))


def create_body(name: str, pretrained: bool, weights_file: str | None = None) -> Any:
    """Pretrained weights are downloaded, unless a file of them is given."""
    if name != SQUEEZENET and not timm.is_model(name):
        raise DbmError(f"backbone '{name}' is neither a timm model nor {SQUEEZENET}")
    try:
        if name == SQUEEZENET:
            return _SqueezeNet(pretrained, weights_file)
        overlay = {"file": weights_file} if weights_file else None
        return timm.create_model(name, pretrained=pretrained, pretrained_cfg_overlay=overlay, num_classes=0)
    except (OSError, RuntimeError, EOFError, SafetensorError, pickle.UnpicklingError) as error:
        cause = one_line(error)[:200]
        if weights_file:
            raise DbmError(f"start_from: {weights_file} does not hold the weights of '{name}': {cause}") from error
        raise DbmError(f"cannot get ImageNet weights for '{name}'; give a file as `start_from`: {cause}") from error
