"""Logistic regression that stays close to the weights it starts from."""

import numpy as np
from scipy.optimize import minimize

from dbm_perception.arrays import Array
from dbm_perception.model.probability import softmax

_STEPS = 60
_BIAS_FREEDOM = 1.0
"""The bias moves as freely as a feature with this share of all the features' spread."""


def anchored_change(logits: Array, features: Array, right: Array, anchor: float) -> tuple[Array, Array]:
    """What to add to the weights and the bias that gave these logits.

    `right` marks the outputs that count as right for each row. Each class weighs the same, however many rows it
    has. An output that is right for no row is left as it is. A larger `anchor` gives a smaller change.
    """
    _, classes, counts = np.unique(right, axis=0, return_inverse=True, return_counts=True)
    shares = (1 / counts[classes.ravel()] / len(counts))[:, None]
    centre = features.mean(axis=0)
    spread = float(np.sqrt(features.var(axis=0).sum())) + 1e-6
    inputs = np.column_stack([(features - centre) / spread, np.full(len(features), _BIAS_FREEDOM)])
    moves = right.any(axis=0, keepdims=True).T

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        change = flat.reshape(logits.shape[1], -1)
        probabilities = softmax(logits + inputs @ change.T)
        hit = (probabilities * right).sum(axis=1, keepdims=True) + 1e-12
        gradient = (shares * probabilities * (1 - right / hit)).T @ inputs * moves + anchor * change
        return float(-(shares * np.log(hit)).sum() + anchor / 2 * flat @ flat), gradient.ravel()

    start = np.zeros(logits.shape[1] * inputs.shape[1])
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    change = best.x.reshape(logits.shape[1], -1)
    weights = change[:, :-1] / spread
    return weights, change[:, -1] * _BIAS_FREEDOM - weights @ centre
