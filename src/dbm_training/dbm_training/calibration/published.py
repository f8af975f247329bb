"""CARING and its baseline, one temperature, with the paper's settings."""

from collections.abc import Callable, Iterable

import torch
from torch import nn
from torch.nn import functional

from dbm_perception.arrays import Array
from dbm_perception.model.heads import Caring
from dbm_perception.progress import progress

_HIDDEN_UNITS = 65  # follows from the paper's 66.7 K parameters for 1,024 features
_CARING_RATE, _CARING_DECAY, _CARING_EPOCHS = 5e-3, 1e-6, 300
_TEMPERATURE_RATE, _TEMPERATURE_EPOCHS = 0.01, 50
# These are our choices. Starting above 1 keeps the last ReLU open; shut, it would never get a gradient.
_BATCH_SIZE = 64
_START_TEMPERATURE = 1.5
_MIN_TEMPERATURE = 0.05


def _descend(
    temperature: Callable[[torch.Tensor], torch.Tensor],
    optimiser: torch.optim.Optimizer,
    epochs: Iterable[int],
    logits: Array,
    labels: Array,
) -> None:
    """Lowers the negative log-likelihood. `temperature` takes the row numbers of a batch."""
    outputs, truth = torch.from_numpy(logits).float(), torch.from_numpy(labels).long()
    generator = torch.Generator().manual_seed(0)
    for _ in epochs:
        for rows in torch.randperm(len(truth), generator=generator).split(_BATCH_SIZE):
            optimiser.zero_grad()
            torch.autograd.backward(functional.cross_entropy(outputs[rows] / temperature(rows), truth[rows]))
            optimiser.step()


def fit_published_temperature(logits: Array, labels: Array) -> float:
    value = nn.Parameter(torch.tensor(_START_TEMPERATURE))
    optimiser = torch.optim.SGD([value], _TEMPERATURE_RATE)
    _descend(lambda _: value.clamp(min=_MIN_TEMPERATURE), optimiser, range(_TEMPERATURE_EPOCHS), logits, labels)
    return max(value.item(), _MIN_TEMPERATURE)


def fit_published_caring(features: Array, logits: Array, labels: Array) -> Caring:
    """`T(z) = 1 + relu(W2 relu(W1 z + b1) + b2)`, on the features as they are."""
    inputs = torch.from_numpy(features).float()
    torch.manual_seed(0)
    hidden, output = nn.Linear(features.shape[1], _HIDDEN_UNITS), nn.Linear(_HIDDEN_UNITS, 1)
    nn.init.zeros_(output.weight)
    nn.init.constant_(output.bias, _START_TEMPERATURE - 1)
    head = nn.Sequential(hidden, nn.ReLU(), output, nn.ReLU())
    optimiser = torch.optim.SGD(head.parameters(), _CARING_RATE, weight_decay=_CARING_DECAY)
    _descend(lambda rows: 1 + head(inputs[rows]), optimiser, progress(range(_CARING_EPOCHS), "CARING"), logits, labels)
    arrays = hidden.weight, hidden.bias, output.weight[0], output.bias[0], torch.tensor(1.0)
    return Caring(*(array.detach().numpy() for array in arrays))
