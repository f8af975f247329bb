"""The ImageNet networks that a backbone is cut from."""

from pathlib import Path
from typing import Any

import timm
import torch
import torchvision
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import nn

from dbm_perception.errors import DbmError, one_line

SQUEEZENET = "squeezenet1_1"


class _SqueezeNet(nn.Module):
    """torchvision's, behind the part of timm's interface that we use."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.features = torchvision.models.squeezenet1_1(weights="DEFAULT" if pretrained else None).features
        self.pretrained_cfg = {"mean": IMAGENET_DEFAULT_MEAN, "std": IMAGENET_DEFAULT_STD}

    def forward_features(self, pictures: torch.Tensor) -> Any:
        return self.features(pictures)

    def forward_head(self, feature_map: torch.Tensor, pre_logits: bool) -> torch.Tensor:
        return feature_map.mean((2, 3))


def create_body(name: str, pretrained: bool) -> Any:
    if name != SQUEEZENET and not timm.is_model(name):
        raise DbmError(f"backbone '{name}' is neither a timm model nor {SQUEEZENET}")
    try:
        return _SqueezeNet(pretrained) if name == SQUEEZENET else timm.create_model(name, pretrained, num_classes=0)
    except (OSError, RuntimeError) as error:
        cause = one_line(error)[:200]
        raise DbmError(f"cannot get ImageNet weights for '{name}'; give a file as `start_from`: {cause}") from error


def load_weights(body: nn.Module, name: str, file: Path) -> None:
    """The file may hold more, such as the ImageNet classifier. timm's own loading would also let it hold less."""
    try:
        missing = body.load_state_dict(timm.models.load_state_dict(str(file)), strict=False).missing_keys
    except Exception as error:  # a damaged file makes the unpickler raise anything
        raise DbmError(f"start_from: {file} does not hold the weights of '{name}': {one_line(error)[:200]}") from error
    if missing:
        raise DbmError(f"start_from: {file} does not hold the weights of '{name}': it lacks {missing[0]}")
