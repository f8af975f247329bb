"""A timm network, as far as its last feature map, averaged."""

from typing import Any

import timm
import torch
from torch import nn

from dbm_perception.errors import DbmError, one_line
from dbm_perception.model.manifest import Preprocessing
from dbm_training.training.recipe import Recipe


class FeatureExtractor(nn.Module):
    """Takes normalised pictures with the channels last, as LiteRT does, so that export adds no transpose."""

    def __init__(self, recipe: Recipe, imagenet_weights: bool) -> None:
        super().__init__()
        if not timm.is_model(recipe.backbone):
            raise DbmError(f"backbone '{recipe.backbone}' is not a timm model")
        try:
            self.body: Any = timm.create_model(recipe.backbone, pretrained=imagenet_weights, num_classes=0)
        except (OSError, RuntimeError) as error:
            raise DbmError(f"cannot get ImageNet weights for '{recipe.backbone}': {one_line(error)}") from error
        config = self.body.pretrained_cfg
        self.preprocessing = Preprocessing(
            width=recipe.width, height=recipe.height, mean=config["mean"], std=config["std"]
        )
        self.feature_size: int = self.body.num_features
        self._frozen: list[nn.Module] = []
        self._drop_and_freeze(recipe.frozen_stride)

    def _drop_and_freeze(self, stride: int) -> None:
        """One dry run shows which layers serve only timm's classifier, and which lie in the frozen stages."""
        width = self.preprocessing.width
        widths: dict[nn.Module, int] = {}
        layers = [module for module in self.body.modules() if list(module.parameters(recurse=False))]
        hooks = [
            layer.register_forward_hook(lambda layer, _, output: widths.update({layer: output.shape[-1]}))
            for layer in layers
        ]
        with torch.no_grad():
            self.eval()(torch.zeros(1, self.preprocessing.height, width, 3))
        for hook in hooks:
            hook.remove()
        for name, child in list(self.body.named_children()):
            if child in layers and child not in widths:
                setattr(self.body, name, nn.Identity())
        self._frozen = [layer.requires_grad_(False) for layer in widths if widths[layer] * stride >= width]

    def train(self, mode: bool = True) -> "FeatureExtractor":
        super().train(mode)
        for layer in self._frozen:
            layer.eval()
        return self

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        feature_map: torch.Tensor = self.body.forward_features(pictures.permute(0, 3, 1, 2))
        return feature_map.permute(0, 2, 3, 1).mean((1, 2))
