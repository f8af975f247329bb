"""Muon (Jordan et al., 2024): momentum, with each layer's update made orthogonal.

PyTorch's and timm's optimisers of that name orthogonalise in bfloat16, which most CPUs only emulate.
"""

from collections.abc import Iterable

import torch
from timm.optim.muon import zeropower_via_newtonschulz

_MOMENTUM = 0.9
_ITERATIONS = 4
_QUINTIC = [(3.4445, -4.7750, 2.0315)]
_ADAMW_UPDATE_SIZE = 0.2
"""Updates are scaled to AdamW's usual size, so that one learning rate serves both."""


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[torch.Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                matrix = weight.grad.lerp(momentum, _MOMENTUM).flatten(1)
                update = zeropower_via_newtonschulz(matrix, _ITERATIONS, _QUINTIC, dtype=torch.float32)
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                size = group["lr"] * _ADAMW_UPDATE_SIZE * max(matrix.shape) ** 0.5
                weight.sub_(update.reshape(weight.shape), alpha=size)
