"""Strays: pictures that show no driver as the model knows one. They teach the familiarity gate what to refuse."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array, Size
from dbm_training.data.augment import augment, load_doubled


def _turned(picture: Array, rng: Generator) -> Array:
    return np.rot90(picture, int(rng.integers(1, 4)))


def _mirrored(picture: Array, rng: Generator) -> Array:
    return picture[:, ::-1]


def _corner(picture: Array, rng: Generator) -> Array:
    """A camera knocked aside: windows, trim or roof."""
    height, width = (rng.uniform(0.15, 0.35) * np.array(picture.shape[:2])).astype(int)
    rows = slice(height) if rng.random() < 0.5 else slice(-height, None)
    columns = slice(width) if rng.random() < 0.5 else slice(-width, None)
    return picture[rows, columns]


def _shuffled(picture: Array, rng: Generator) -> Array:
    for axis in (0, 1):
        strips = np.array_split(picture, rng.integers(5, 9), axis)
        picture = np.concatenate([strips[index] for index in rng.permutation(len(strips))], axis)
    return picture


def _other_scene(picture: Array, rng: Generator) -> Array:
    """Overlapping shapes of every size, which have the statistics of natural scenes."""
    height, width = picture.shape[:2]
    scene = cv2.resize(rng.integers(0, 256, (3, 2, 3), dtype=np.uint8), (width, height))
    for radius in np.sort(rng.pareto(1.0, rng.integers(3, 120)) * 6 + 3)[::-1]:
        corners = rng.uniform(0, (width, height)) + rng.normal(0, min(radius, width), (rng.integers(3, 6), 2))
        colour = np.clip(rng.uniform(20, 235) + rng.normal(0, 25, 3), 0, 255)
        cv2.fillPoly(scene, [corners.astype(np.int32)], colour.tolist(), cv2.LINE_AA)
    return scene


_CHANGES = (_turned, _mirrored, _corner, _shuffled, _other_scene)


def stray(drivers: Sequence[str], empty_seats: Sequence[str], size: Size, rng: Generator) -> Array:
    """One stray, made from the paths of pictures with and without a driver."""
    if empty_seats and rng.random() < 0.5:
        return augment(load_doubled(empty_seats[int(rng.integers(len(empty_seats)))], size), size, rng)
    picture = load_doubled(drivers[int(rng.integers(len(drivers)))], size)
    changed = np.ascontiguousarray(_CHANGES[int(rng.integers(len(_CHANGES)))](picture, rng))
    return augment(cv2.resize(changed, picture.shape[1::-1]), size, rng)
