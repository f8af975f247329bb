"""Colours of people and cars, as sRGB from 0 to 1."""

import colorsys

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import vector

BLACK = vector(0.07, 0.07, 0.08)
WHITE = vector(0.93, 0.93, 0.92)
_SKIN_TONES = np.array([[0.93, 0.78, 0.71], [0.85, 0.68, 0.56], [0.66, 0.49, 0.37], [0.34, 0.23, 0.18]])


def hsv(hue: float, saturation: float, value: float) -> Array:
    return vector(*colorsys.hsv_to_rgb(hue % 1, saturation, value))


def any_colour(rng: Generator) -> Array:
    return hsv(rng.random(), rng.uniform(0, 0.9), rng.uniform(0.1, 0.95))


def fabric(rng: Generator) -> Array:
    """Mostly what people wear: black, grey, white, blue and muted colours."""
    hue, saturation, value = pick(
        rng,
        [
            ((0, 1), (0, 0.3), (0.08, 0.2)),
            ((0, 1), (0, 0.12), (0.25, 0.95)),
            ((0.53, 0.66), (0.2, 0.7), (0.18, 0.85)),
            ((0, 1), (0.15, 0.5), (0.25, 0.85)),
            ((0, 1), (0.5, 0.9), (0.3, 0.85)),
        ],
        [22, 22, 21, 23, 12],
    )
    return hsv(rng.uniform(*hue), rng.uniform(*saturation), rng.uniform(*value))


def trousers(rng: Generator) -> Array:
    denim = hsv(rng.uniform(0.57, 0.64), rng.uniform(0.25, 0.55), rng.uniform(0.14, 0.6))
    khaki = hsv(rng.uniform(0.08, 0.16), rng.uniform(0.1, 0.35), rng.uniform(0.35, 0.75))
    return pick(rng, [denim, khaki, BLACK * rng.uniform(1, 3), fabric(rng)], [42, 18, 25, 15])


def skin(rng: Generator) -> Array:
    darkness = rng.random() ** 1.5 * (len(_SKIN_TONES) - 1)
    tone = [np.interp(darkness, range(len(_SKIN_TONES)), channel) for channel in _SKIN_TONES.T]
    return np.asarray(vector(*tone) * rng.normal(1, 0.018, 3))


def hair(rng: Generator) -> Array:
    dark = hsv(rng.uniform(0.03, 0.1), rng.uniform(0.1, 0.5), rng.uniform(0.06, 0.18))
    brown = hsv(rng.uniform(0.04, 0.09), rng.uniform(0.35, 0.65), rng.uniform(0.2, 0.45))
    blond = hsv(rng.uniform(0.09, 0.13), rng.uniform(0.25, 0.5), rng.uniform(0.5, 0.8))
    grey = hsv(0.1, rng.uniform(0, 0.12), rng.uniform(0.35, 0.8))
    return pick(rng, [dark, brown, blond, grey], [46, 26, 20, 8])


def trim(rng: Generator) -> Array:
    """Plastic, cloth or leather of a car's interior."""
    if chance(rng, 0.15):
        return hsv(rng.uniform(0.05, 0.13), rng.uniform(0.15, 0.4), rng.uniform(0.3, 0.75))
    value = rng.uniform(0.12, 0.3) if chance(rng, 0.58) else rng.uniform(0.3, 0.62)
    return hsv(rng.random(), rng.uniform(0, 0.1), value)
