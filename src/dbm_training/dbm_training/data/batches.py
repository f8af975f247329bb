"""Training batches. Each depends only on the seed and its step, so a resumed run sees what a whole one would."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_perception.camera.geometry import shrink
from dbm_perception.camera.picture import brightened
from dbm_perception.errors import DbmError
from dbm_training.data.augment import augment, load_doubled, splice
from dbm_training.data.manifest import Dataset, Sample
from dbm_training.data.paper_augment import paper_augment
from dbm_training.data.strays import stray
from dbm_training.training.recipe import Recipe


class Batch(NamedTuple):
    pictures: torch.Tensor
    """uint8 (count, height, width, 3): the labelled pictures, then the strays.

    With the paper's triplets, the labelled ones are the anchors, their same-view and their same-action partners.
    """
    actions: torch.Tensor
    views: torch.Tensor


class Batches(torch.utils.data.Dataset[Batch]):
    def __init__(self, data: Dataset, empty_seats: Sequence[str], recipe: Recipe, rank: int = 0, of: int = 1) -> None:
        """Process number `rank` of so many gets its share of each batch."""
        self._samples = data.split("train")
        self._paths = [sample.path for sample in self._samples]
        self._actions, self._views = data.actions, data.views
        self._empty_seats, self._recipe = empty_seats, recipe
        self._rank, self._offsets = rank, range(rank, recipe.batch_size, of)
        if recipe.batch_size < 2 * of:
            raise DbmError(f"a batch_size of {recipe.batch_size} is too small to share among {of} processes")
        if unknown := sorted(set(recipe.emphasis) - {*self._actions, *self._views}):
            raise DbmError(f"emphasis: '{unknown[0]}' is neither an action nor a view of the training rows")
        self._alike: dict[tuple[str, str], list[Sample]] = defaultdict(list)
        for sample in self._samples:
            self._alike[sample.action, sample.view].append(sample)
        self._epoch, self._order = -1, np.empty(0, int)

    def __len__(self) -> int:
        return -(-self._recipe.epochs * len(self._samples) // self._recipe.batch_size)

    def ends_an_epoch(self, step: int) -> bool:
        before, after = (done * self._recipe.batch_size // len(self._samples) for done in (step, step + 1))
        return after > before

    def __getitem__(self, step: int) -> Batch:
        recipe = self._recipe
        rng = np.random.default_rng([recipe.seed, 1, step, self._rank])
        samples = [self._sample(step * recipe.batch_size + offset) for offset in self._offsets]
        if recipe.draws_triplets:
            samples += [self._partner(row, shared, rng) for shared in ("view", "action") for row in samples]
        pictures = [self._picture(sample, rng) for sample in samples]
        pictures += [stray(self._paths, self._empty_seats, recipe.size, rng) for _ in range(recipe.strays_per_batch)]
        return Batch(
            torch.from_numpy(np.stack([brightened(picture) for picture in pictures])),
            torch.tensor([self._actions.index(sample.action) for sample in samples]),
            torch.tensor([self._views.index(sample.view) for sample in samples]),
        )

    def _sample(self, position: int) -> Sample:
        epoch, index = divmod(position, len(self._samples))
        if epoch != self._epoch:
            self._epoch, self._order = epoch, self._epoch_order(epoch)
        sample: Sample = self._samples[self._order[index]]
        return sample

    def _epoch_order(self, epoch: int) -> Array:
        """Evenly spaced draws along the rows' weights: without emphasis, each row comes exactly once."""
        rng, emphasis = np.random.default_rng([self._recipe.seed, 0, epoch]), self._recipe.emphasis
        shuffled = rng.permutation(len(self._samples))
        weights = np.array([emphasis.get(row.action, 1.0) * emphasis.get(row.view, 1.0) for row in self._samples])
        edges = np.cumsum(weights[shuffled] / weights.mean())
        return rng.permutation(shuffled[np.searchsorted(edges, np.arange(len(edges)) + 0.5)])

    def _partner(self, anchor: Sample, shared: str, rng: Generator) -> Sample:
        """A row with the anchor's view or action, but not both; the anchor itself if there is none."""
        wanted = (shared == "action", shared == "view")
        groups = [
            rows
            for (action, view), rows in self._alike.items()
            if (action == anchor.action, view == anchor.view) == wanted
        ] or [[anchor]]
        rows = groups[rng.integers(len(groups))]
        return rows[int(rng.integers(len(rows)))]

    def _picture(self, sample: Sample, rng: Generator) -> Array:
        recipe = self._recipe
        picture = load_doubled(sample.path, recipe.size)
        if rng.random() < recipe.splice_share:
            alike = self._alike[sample.action, sample.view]
            picture = splice(picture, load_doubled(alike[rng.integers(len(alike))].path, recipe.size), rng)
        if recipe.augmentation == "paper":
            return paper_augment(shrink(picture, recipe.size), rng)
        return augment(picture, recipe.size, rng, recipe.remounting)
