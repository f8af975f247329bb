"""Training batches. Each depends only on the seed and its step, so a resumed run sees what a whole one would."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_perception.camera.picture import brightened
from dbm_training.data.augment import augment, load_doubled, splice
from dbm_training.data.manifest import Dataset, Sample
from dbm_training.data.strays import stray
from dbm_training.training.recipe import Recipe


class Batch(NamedTuple):
    pictures: torch.Tensor
    """uint8 (count, height, width, 3): the labelled pictures, then the strays."""
    actions: torch.Tensor
    views: torch.Tensor


@lru_cache(maxsize=2)
def _epoch_order(seed: int, epoch: int, count: int) -> Array:
    return np.random.default_rng([seed, 0, epoch]).permutation(count)


class Batches(torch.utils.data.Dataset[Batch]):
    def __init__(self, data: Dataset, empty_seats: Sequence[str], recipe: Recipe) -> None:
        self._samples = data.split("train")
        self._paths = [sample.path for sample in self._samples]
        self._actions, self._views = data.actions, data.views
        self._empty_seats = empty_seats
        self._recipe = recipe
        self._alike: dict[tuple[str, str], list[str]] = defaultdict(list)
        for sample in self._samples:
            self._alike[sample.action, sample.view].append(sample.path)

    def __len__(self) -> int:
        return -(-self._recipe.epochs * len(self._samples) // self._recipe.batch_size)

    def __getitem__(self, step: int) -> Batch:
        recipe = self._recipe
        rng = np.random.default_rng([recipe.seed, 1, step])
        samples = [self._sample(step * recipe.batch_size + offset) for offset in range(recipe.batch_size)]
        pictures = [self._picture(sample, rng) for sample in samples]
        pictures += [stray(self._paths, self._empty_seats, recipe.size, rng) for _ in range(recipe.strays_per_batch)]
        return Batch(
            torch.from_numpy(np.stack([brightened(picture) for picture in pictures])),
            torch.tensor([self._actions.index(sample.action) for sample in samples]),
            torch.tensor([self._views.index(sample.view) for sample in samples]),
        )

    def _sample(self, position: int) -> Sample:
        epoch, index = divmod(position, len(self._samples))
        sample: Sample = self._samples[_epoch_order(self._recipe.seed, epoch, len(self._samples))[index]]
        return sample

    def _picture(self, sample: Sample, rng: Generator) -> Array:
        size = self._recipe.size
        picture = load_doubled(sample.path, size)
        if rng.random() < self._recipe.splice_share:
            alike = self._alike[sample.action, sample.view]
            picture = splice(picture, load_doubled(alike[rng.integers(len(alike))], size), rng)
        return augment(picture, size, rng, self._recipe.remounting)
