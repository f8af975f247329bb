"""Random choices that `numpy.random.Generator` makes clumsy."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

Option = TypeVar("Option")
Range = tuple[float, float]


def chance(rng: Generator, probability: float) -> bool:
    return rng.random() < probability


def pick(rng: Generator, options: Sequence[Option], weights: Sequence[float] | None = None) -> Option:
    shares = None if weights is None else np.divide(weights, sum(weights))
    return options[int(rng.choice(len(options), p=shares))]


def within(rng: Generator, bounds: Range) -> float:
    """A value between the bounds, more often near their middle."""
    low, high = bounds
    return low + (high - low) * rng.beta(1.7, 1.7)
