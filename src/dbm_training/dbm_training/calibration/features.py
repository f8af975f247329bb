"""Running an exported backbone over a data set, exactly as the vehicle would."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dbm_perception.arrays import Array, Size
from dbm_perception.camera.picture import picture_from_file
from dbm_perception.model.backbone import Backbone
from dbm_perception.progress import progress
from dbm_training.data.augment import augment, load_doubled
from dbm_training.data.manifest import Sample
from dbm_training.data.strays import stray
from dbm_training.training.recipe import Recipe


@dataclass(frozen=True)
class Features:
    samples: Sequence[Sample]
    values: Array

    def labels(self, actions: Sequence[str]) -> Array:
        return np.array([actions.index(sample.action) for sample in self.samples])

    def column(self, name: str) -> Array:
        return np.array([getattr(sample, name) for sample in self.samples])

    def __add__(self, other: "Features") -> "Features":
        return Features([*self.samples, *other.samples], np.concatenate([self.values, other.values]))


def at_most(samples: Sequence[Sample], limit: int, seed: int) -> list[Sample]:
    """A random choice that keeps the frames of one moment together."""
    if len(samples) <= limit:
        return list(samples)
    keys = [(sample.driver, sample.moment or sample.path) for sample in samples]
    distinct = sorted(set(keys))
    order = np.random.default_rng(seed).permutation(len(distinct))
    chosen = {distinct[index] for index in order[: max(1, len(distinct) * limit // len(samples))]}
    return [sample for sample, key in zip(samples, keys, strict=True) if key in chosen]


def plain_picture(size: Size) -> Callable[[Sample], Array]:
    return lambda sample: picture_from_file(Path(sample.path), size)


def perturbed_picture(recipe: Recipe) -> Callable[[Sample], Array]:
    rng = np.random.default_rng([recipe.seed, 2])
    return lambda sample: augment(load_doubled(sample.path, recipe.size), recipe.size, rng, recipe.remounting)


def feature_matrix(backbone: Backbone, pictures: Iterable[Array], count: int, description: str) -> Array:
    return np.stack([backbone.features(picture) for picture in progress(pictures, description, count)])


def extract(
    backbone: Backbone, samples: Sequence[Sample], picture: Callable[[Sample], Array], description: str
) -> Features:
    return Features(samples, feature_matrix(backbone, map(picture, samples), len(samples), description))


def stray_features(
    backbone: Backbone, rows: Sequence[Sample], empty_seats: Sequence[str], recipe: Recipe, count: int
) -> Array:
    paths, rng = [row.path for row in rows], np.random.default_rng([recipe.seed, 3])
    return feature_matrix(
        backbone, (stray(paths, empty_seats, recipe.size, rng) for _ in range(count)), count, "Strays"
    )
