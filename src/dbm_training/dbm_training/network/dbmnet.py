"""DBMNet: a backbone, a view head, and view queries that weigh the features before the action head."""

from dataclasses import astuple
from typing import NamedTuple

import torch
from torch import nn

from dbm_perception.model.heads import ActionHead
from dbm_training.network.backbone import FeatureExtractor

# Mean and spread. Queries near 1 leave pretrained features whole; the paper's do not converge in a short run.
_QUERIES = {"near_one": (1.0, 0.02), "normal": (0.0, 1.0), "none": (1.0, 0.0)}


class Outputs(NamedTuple):
    features: torch.Tensor
    disentangled: torch.Tensor
    view_logits: torch.Tensor
    action_logits: torch.Tensor
    stray_logits: torch.Tensor


class DbmNet(nn.Module):
    def __init__(self, backbone: FeatureExtractor, action_count: int, view_count: int, queries: str) -> None:
        super().__init__()
        size = backbone.feature_size
        self.backbone = backbone
        self.view_head = nn.Linear(size, view_count)
        mean, spread = _QUERIES[queries]
        self.view_queries = nn.Parameter(mean + spread * torch.randn(view_count, size), requires_grad=bool(spread))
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

    def _head_weights(self) -> tuple[torch.Tensor, ...]:
        """In the order of ActionHead's fields."""
        view, action = self.view_head, self.action_head
        return view.weight, view.bias, self.view_queries, action.weight, action.bias

    def host_head(self) -> ActionHead:
        """The heads as the vehicle runs them."""
        return ActionHead(*(weight.detach().cpu().numpy().copy() for weight in self._head_weights()))

    @torch.no_grad()
    def load_head(self, head: ActionHead) -> None:
        for weight, array in zip(self._head_weights(), astuple(head), strict=True):
            weight.copy_(torch.from_numpy(array))
