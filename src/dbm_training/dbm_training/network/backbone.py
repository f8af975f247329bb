"""An ImageNet network, as far as its pooled features."""

import torch
from torch import nn

from dbm_perception.errors import DbmError
from dbm_perception.model.manifest import Preprocessing
from dbm_training.network.bodies import create_body
from dbm_training.training.recipe import Recipe


class FeatureExtractor(nn.Module):
    """Takes normalised pictures with the channels last, as LiteRT does, so that export adds no transpose."""

    def __init__(self, recipe: Recipe, pretrained: bool = False) -> None:
        super().__init__()
        self.body = create_body(recipe.backbone, pretrained)
        self._keep_head = recipe.keep_head
        config = self.body.pretrained_cfg
        self.preprocessing = Preprocessing(
            width=recipe.width, height=recipe.height, mean=config["mean"], std=config["std"]
        )
        self._frozen: list[nn.Module] = []
        try:
            self._drop_and_freeze(recipe.frozen_stride)
        except (RuntimeError, AssertionError) as error:
            raise DbmError(
                f"backbone '{recipe.backbone}' gives no feature map for {recipe.width}x{recipe.height} pictures"
            ) from error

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
            self.feature_size: int = self.eval()(torch.zeros(1, self.preprocessing.height, width, 3)).shape[1]
        for hook in hooks:
            hook.remove()
        for name, child in list(self.body.named_children()):
            if (unused := set(child.modules()) & set(layers)) and unused.isdisjoint(widths):
                setattr(self.body, name, nn.Identity())
        self._frozen = [layer.requires_grad_(False) for layer in widths if widths[layer] * stride >= width]

    def train(self, mode: bool = True) -> "FeatureExtractor":
        super().train(mode)
        for layer in self._frozen:
            layer.eval()
        return self

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        feature_map: torch.Tensor = self.body.forward_features(pictures.permute(0, 3, 1, 2))
        if self._keep_head:
            features: torch.Tensor = self.body.forward_head(feature_map, pre_logits=True)
            return features
        return feature_map.permute(0, 2, 3, 1).mean((1, 2))
