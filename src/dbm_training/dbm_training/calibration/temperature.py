"""One temperature for all inputs, and for each number of fused views."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.optimize import minimize_scalar

from dbm_perception.arrays import Array
from dbm_perception.model.metrics import negative_log_likelihood
from dbm_perception.model.probability import softmax
from dbm_perception.monitor.fusion import informative, pooled_logits
from dbm_training.data.manifest import Sample

# A small validation set with no error in it would drive an unbounded temperature to 0.
_BOUNDS = (0.4, 20.0)
_MIN_POOLING_EXAMPLES = 100
_MAX_FUSED_VIEWS = 8


def fit_temperature(logits: Array, labels: Array) -> float:
    best = minimize_scalar(lambda value: negative_log_likelihood(softmax(logits / value), labels), bounds=_BOUNDS)
    return float(best.x)


def moments(samples: Sequence[Sample]) -> Iterator[list[int]]:
    """The indices of the frames of each moment."""
    frames = defaultdict(list)
    for index, sample in enumerate(samples):
        if sample.moment:
            frames[sample.driver, sample.action, sample.moment].append(index)
    yield from frames.values()


def fit_pooling_temperatures(probabilities: Array, labels: Array, samples: Sequence[Sample]) -> list[float]:
    """For 1, 2, ... views, as far as there are enough synchronised frames. Empty if there are none."""
    examples = defaultdict(list)
    for frames in moments(samples):
        for count in range(2, min(len(frames), _MAX_FUSED_VIEWS) + 1):
            for subset in combinations(frames[:_MAX_FUSED_VIEWS], count):
                views = informative(probabilities[list(subset)])
                examples[len(views)].append((pooled_logits(views), labels[subset[0]]))
    temperatures = [1.0]  # one view is used as it is
    while len(rows := examples[len(temperatures) + 1]) >= _MIN_POOLING_EXAMPLES:
        logits, truth = zip(*rows, strict=True)
        temperatures.append(fit_temperature(np.array(logits), np.array(truth)))
    return temperatures if len(temperatures) > 1 else []
