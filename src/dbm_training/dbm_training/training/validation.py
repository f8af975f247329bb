"""Scoring the PyTorch network, and keeping its best epoch."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dbm_perception.arrays import Array
from dbm_perception.camera.picture import brightened, picture_from_file
from dbm_perception.model.metrics import accuracy
from dbm_training.data.manifest import Sample
from dbm_training.network.dbmnet import DbmNet

_BATCH_SIZE = 64


@torch.no_grad()
def network_probabilities(network: DbmNet, samples: Sequence[Sample]) -> Array:
    """Uncalibrated, on the device that the network is on."""
    was_training, size, rows = network.training, network.backbone.preprocessing.size, []
    network.eval()
    for start in range(0, len(samples), _BATCH_SIZE):
        pictures = [brightened(picture_from_file(Path(row.path), size)) for row in samples[start : start + _BATCH_SIZE]]
        batch = torch.from_numpy(np.stack(pictures)).to(network.view_queries.device)
        rows.append(network(batch).action_logits.softmax(dim=1).cpu().numpy())
    network.train(was_training)
    return np.concatenate(rows)


def action_indices(samples: Sequence[Sample], actions: Sequence[str]) -> Array:
    return np.array([actions.index(sample.action) for sample in samples])


class BestEpoch:
    def __init__(self, samples: Sequence[Sample], actions: Sequence[str]) -> None:
        self._samples, self._labels = samples, action_indices(samples, actions)
        self._state: dict[str, Any] = {"top_1": -1.0, "weights": None}

    def consider(self, network: DbmNet) -> None:
        top_1 = accuracy(network_probabilities(network, self._samples), self._labels)
        if top_1 > self._state["top_1"]:
            self._state = {"top_1": top_1, "weights": copy.deepcopy(network.state_dict())}

    def restore(self, network: DbmNet) -> None:
        if self._state["weights"]:
            network.load_state_dict(self._state["weights"])

    def state_dict(self) -> dict[str, Any]:
        return self._state

    def load_state_dict(self, state: dict[str, Any], /) -> None:
        self._state = state
