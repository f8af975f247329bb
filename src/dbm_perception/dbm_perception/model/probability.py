"""Small functions on distributions over actions. The last axis holds the actions."""

import numpy as np

from dbm_perception.arrays import Array

_TINY = 1e-12


def softmax(logits: Array) -> Array:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    result: Array = exponentials / exponentials.sum(axis=-1, keepdims=True)
    return result


def safe_log(probabilities: Array) -> Array:
    result: Array = np.log(np.maximum(probabilities, _TINY))
    return result


def flatness(probabilities: Array) -> Array:
    """Entropy as a share of the greatest possible: 0 for certainty, 1 for a flat distribution."""
    result: Array = -(probabilities * safe_log(probabilities)).sum(axis=-1) / np.log(probabilities.shape[-1])
    return result


def unit_length(vectors: Array) -> Array:
    result: Array = vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True) + _TINY)
    return result
