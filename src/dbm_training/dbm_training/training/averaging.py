"""The mean of a run's weights, which does better on unseen drivers than any one step's."""

import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel

# Weights from much further apart no longer average well, so a long run forgets its start.
_MAX_STEPS = 600


def _running_mean(mean: torch.Tensor, weight: torch.Tensor, count: torch.Tensor | int) -> torch.Tensor:
    return mean + (weight - mean) / min(int(count) + 1, _MAX_STEPS)


def weight_average(network: nn.Module) -> AveragedModel:
    return AveragedModel(network, avg_fn=_running_mean, use_buffers=True)
