"""Accuracy and calibration of predictions: (frames, actions) probabilities against action indices."""

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.probability import safe_log

ECE_BINS = 10


def accuracy(probabilities: Array, labels: Array, top: int = 1) -> float:
    ranked = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
    return float((ranked == labels[:, None]).any(axis=1).mean())


def reliability(probabilities: Array, labels: Array) -> tuple[Array, Array, Array]:
    """For each equal-width confidence bin: the frames in it, their summed confidence, and how many are right."""
    confidence = probabilities.max(axis=1)
    bins = np.clip(np.ceil(confidence * ECE_BINS).astype(int) - 1, 0, ECE_BINS - 1)
    right = probabilities.argmax(axis=1) == labels
    return (
        np.bincount(bins, minlength=ECE_BINS),
        np.bincount(bins, confidence, ECE_BINS),
        np.bincount(bins, right, ECE_BINS),
    )


def expected_calibration_error(probabilities: Array, labels: Array) -> float:
    frames, confidence, right = reliability(probabilities, labels)
    return float(np.abs(confidence - right).sum() / frames.sum())


def brier_score(probabilities: Array, labels: Array) -> float:
    """The squared error over all actions, halved so that it lies between 0 and 1."""
    truth = np.eye(probabilities.shape[1])[labels]
    return float(((probabilities - truth) ** 2).sum(axis=1).mean() / 2)


def negative_log_likelihood(probabilities: Array, labels: Array) -> float:
    return float(-safe_log(probabilities[np.arange(len(labels)), labels]).mean())


def frame_scores(probabilities: Array, labels: Array) -> dict[str, float]:
    return {
        "accuracy": accuracy(probabilities, labels),
        "ece": expected_calibration_error(probabilities, labels),
        "brier": brier_score(probabilities, labels),
        "nll": negative_log_likelihood(probabilities, labels),
    }
