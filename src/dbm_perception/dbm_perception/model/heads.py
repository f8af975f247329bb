"""DBMNet's heads, CARING and the familiarity gate: plain arrays, run on the host.

Every method takes one feature vector or a batch of them.
"""

from dataclasses import dataclass

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.probability import softmax, unit_length


@dataclass(frozen=True)
class ActionHead:
    view_weights: Array
    view_bias: Array
    view_queries: Array
    action_weights: Array
    action_bias: Array

    def disentangle(self, features: Array) -> Array:
        views = softmax(features @ self.view_weights.T + self.view_bias)
        disentangled: Array = (views @ self.view_queries) * features
        return disentangled

    def logits(self, disentangled: Array) -> Array:
        logits: Array = disentangled @ self.action_weights.T + self.action_bias
        return logits


@dataclass(frozen=True)
class Caring:
    """A temperature for each input: `floor + relu(W2 relu(W1 z + b1) + b2)`.

    The paper's floor is 1. A lower one also mends a model that label smoothing has left underconfident.
    """

    hidden_weights: Array
    hidden_bias: Array
    output_weights: Array
    output_bias: Array
    floor: Array

    def temperature(self, disentangled: Array) -> Array:
        hidden = np.maximum(disentangled @ self.hidden_weights.T + self.hidden_bias, 0)
        temperature: Array = self.floor + np.maximum(hidden @ self.output_weights + self.output_bias, 0)
        return temperature


@dataclass(frozen=True)
class Gate:
    """A picture is familiar if it lies near a training picture and does not look like a known kind of stray."""

    projection: Array
    offset: Array
    prototypes: Array
    min_similarity: Array
    stray_weights: Array
    max_stray_score: Array

    def embed(self, features: Array) -> Array:
        return unit_length(features @ self.projection.T - self.offset)

    def similarity(self, features: Array) -> Array:
        nearest: Array = (self.embed(features) @ self.prototypes.T).max(axis=-1)
        return nearest

    def accepts(self, features: Array) -> Array:
        accepted: Array = (self.similarity(features) >= self.min_similarity) & (
            features @ self.stray_weights <= self.max_stray_score
        )
        return accepted


@dataclass(frozen=True)
class Heads:
    action: ActionHead
    caring: Caring
    gate: Gate

    def predict(self, features: Array) -> tuple[Array, Array]:
        """Calibrated probabilities, and the temperature that calibrated them."""
        disentangled = self.action.disentangle(features)
        temperature = self.caring.temperature(disentangled)
        return softmax(self.action.logits(disentangled) / temperature[..., None]), temperature

    def to_arrays(self) -> dict[str, Array]:
        return {
            f"{part}.{name}": np.asarray(array, np.float32)
            for part, head in vars(self).items()
            for name, array in vars(head).items()
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Heads":
        def part(prefix: str) -> dict[str, Array]:
            return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}

        return cls(ActionHead(**part("action.")), Caring(**part("caring.")), Gate(**part("gate.")))
