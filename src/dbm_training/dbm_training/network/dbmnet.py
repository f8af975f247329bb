"""DBMNet: a backbone, a view head, and view queries that weigh the features before the action head."""

from typing import NamedTuple

import torch
from torch import nn

from dbm_perception.arrays import Array
from dbm_perception.model.heads import ActionHead
from dbm_training.network.backbone import FeatureExtractor

_QUERY_SPREAD = 0.02


class Outputs(NamedTuple):
    features: torch.Tensor
    disentangled: torch.Tensor
    view_logits: torch.Tensor
    action_logits: torch.Tensor
    stray_logits: torch.Tensor


def _array(tensor: torch.Tensor) -> Array:
    return tensor.detach().cpu().numpy()


class DbmNet(nn.Module):
    def __init__(self, backbone: FeatureExtractor, action_count: int, view_count: int) -> None:
        super().__init__()
        size = backbone.feature_size
        self.backbone = backbone
        self.view_head = nn.Linear(size, view_count)
        # Queries near 1 leave pretrained features whole; the paper's N(0, 1) does not converge in a short run.
        self.view_queries = nn.Parameter(1 + _QUERY_SPREAD * torch.randn(view_count, size))
        self.action_head = nn.Linear(size, action_count)
        self.stray_head = nn.Linear(size, 1)

    def normalised(self, pictures: torch.Tensor) -> torch.Tensor:
        """uint8 pictures as the backbone takes them."""
        preprocessing = self.backbone.preprocessing
        mean, std = torch.tensor([preprocessing.mean, preprocessing.std], device=pictures.device) * 255
        normalised: torch.Tensor = (pictures - mean) / std
        return normalised

    def forward(self, pictures: torch.Tensor) -> Outputs:
        features = self.backbone(self.normalised(pictures))
        view_logits = self.view_head(features)
        disentangled = (view_logits.softmax(dim=1) @ self.view_queries) * features
        return Outputs(
            features,
            disentangled,
            view_logits,
            self.action_head(disentangled),
            self.stray_head(features)[:, 0],
        )

    def host_head(self) -> ActionHead:
        """The heads as the vehicle runs them."""
        view, action = self.view_head, self.action_head
        return ActionHead(*map(_array, (view.weight, view.bias, self.view_queries, action.weight, action.bias)))
