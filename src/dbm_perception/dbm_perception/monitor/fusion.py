"""Log-linear pooling of the views' calibrated distributions."""

from collections.abc import Sequence

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.probability import flatness, softmax

MAX_FLATNESS = 0.75
"""A distribution flatter than this is no evidence."""
_DOUBT = 0.05
"""The chance allowed that a view is simply wrong. It keeps one camera from vetoing the others."""


def informative(views: Array) -> Array:
    """The rows that say something; all of them if none does."""
    decided = flatness(views) <= MAX_FLATNESS
    return views[decided] if decided.any() else views


def pooled_logits(views: Array) -> Array:
    logits: Array = np.log((1 - _DOUBT) * views + _DOUBT / views.shape[-1]).sum(axis=-2)
    return logits


def pooling_temperature(view_count: int, fitted: Sequence[float]) -> float:
    """Beyond the fitted counts, a further view is taken to repeat the others, and adds no confidence."""
    if view_count <= len(fitted):
        return fitted[view_count - 1]
    return view_count * (fitted[-1] / len(fitted) if fitted else 1.0)


def fuse(views: Array, fitted_temperatures: Sequence[float] = ()) -> Array:
    """One distribution from (views, actions) probabilities."""
    if len(views) > 1:
        views = informative(views)
    if len(views) == 1:
        only: Array = views[0]
        return only
    return softmax(pooled_logits(views) / pooling_temperature(len(views), fitted_temperatures))
