"""Fitting CARING, held as close to one temperature as drivers left out of the fit say it should be."""

from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from dbm_perception.arrays import Array
from dbm_perception.model.heads import Caring
from dbm_perception.model.metrics import negative_log_likelihood
from dbm_perception.model.probability import softmax
from dbm_training.calibration.temperature import fit_temperature

_HIDDEN_UNITS = 16
_STEPS = 80
_LEARNING_RATE = 5e-3
# Strongest first. That one leaves next to one temperature, and serves where no driver can be left out.
_WEIGHT_DECAYS = (10.0, 0.3, 0.1, 0.03, 0.01)
_FOLDS = 4


def _fit(features: Array, logits: Array, labels: Array, weight_decay: float) -> Caring:
    centre, spread = features.mean(axis=0), float(features.std()) + 1e-6
    inputs, outputs = torch.from_numpy((features - centre) / spread).float(), torch.from_numpy(logits).float()
    floor = fit_temperature(logits, labels) / 2
    torch.manual_seed(0)
    hidden, output = nn.Linear(features.shape[1], _HIDDEN_UNITS), nn.Linear(_HIDDEN_UNITS, 1)
    nn.init.zeros_(output.weight)
    nn.init.constant_(output.bias, floor)  # so the fit starts from the best single temperature
    groups: list[dict[str, Any]] = [
        {"params": [hidden.weight, output.weight], "weight_decay": weight_decay},
        {"params": [hidden.bias, output.bias]},
    ]
    optimiser = torch.optim.Adam(groups, _LEARNING_RATE)
    for _ in range(_STEPS):
        temperature = floor + output(hidden(inputs).relu()).relu()
        optimiser.zero_grad()
        torch.autograd.backward(functional.cross_entropy(outputs / temperature, torch.from_numpy(labels)))
        optimiser.step()
    hidden_weights = hidden.weight.detach().numpy() / spread
    return Caring(
        hidden_weights,
        hidden.bias.detach().numpy() - hidden_weights @ centre,
        output.weight.detach().numpy()[0],
        output.bias.detach().numpy()[0],
        np.array(floor),
    )


def fit_caring(features: Array, logits: Array, labels: Array, drivers: Array) -> Caring:
    folds = np.unique(drivers, return_inverse=True)[1] % _FOLDS

    def loss_on_other_drivers(weight_decay: float) -> float:
        temperatures = np.empty(len(labels))
        for fold in np.unique(folds):
            held = folds == fold
            caring = _fit(features[~held], logits[~held], labels[~held], weight_decay)
            temperatures[held] = caring.temperature(features[held])
        return negative_log_likelihood(softmax(logits / temperatures[:, None]), labels)

    weight_decay = min(_WEIGHT_DECAYS, key=loss_on_other_drivers) if folds.any() else _WEIGHT_DECAYS[0]
    return _fit(features, logits, labels, weight_decay)
