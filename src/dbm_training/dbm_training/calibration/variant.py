"""Everything that is fitted on one exported backbone's outputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dbm_perception.model.backbone import Backbone
from dbm_perception.model.heads import ActionHead, Heads
from dbm_training.calibration.caring import fit_caring
from dbm_training.calibration.features import (
    at_most,
    extract,
    feature_matrix,
    perturbed_picture,
    plain_picture,
)
from dbm_training.calibration.gate import fit_gate
from dbm_training.calibration.scores import split_scores
from dbm_training.calibration.temperature import fit_pooling_temperatures
from dbm_training.data.manifest import Dataset
from dbm_training.data.strays import stray
from dbm_training.training.recipe import Recipe

_MAX_VALIDATION_FRAMES = 5000
_MAX_TEST_FRAMES = 20000
_MAX_GATE_FRAMES = 2000


class Calibrated(NamedTuple):
    heads: Heads
    pooling_temperatures: list[float]
    scores: dict[str, dict[str, Any]]


def calibrate(
    backbone: Backbone, head: ActionHead, actions: list[str], data: Dataset, empty_seats: Sequence[str], recipe: Recipe
) -> Calibrated:
    """CARING, the pooling temperatures and the gate's limits see validation drivers only; test drivers are scored."""
    size, seed = recipe.size, recipe.seed
    plain, perturbed = plain_picture(size), perturbed_picture(recipe)

    rows = at_most(data.split("val"), _MAX_VALIDATION_FRAMES, seed)
    validation = extract(backbone, rows, plain, "Validation")
    # Perturbed copies stand for the cameras and light that a few validation drivers do not show.
    varied = validation + extract(backbone, rows, perturbed, "Perturbed validation")
    disentangled = head.disentangle(varied.values)
    caring = fit_caring(disentangled, head.logits(disentangled), varied.labels(actions), varied.column("driver"))

    rows = at_most(data.split("train"), _MAX_GATE_FRAMES, seed)
    paths, rng, count = [row.path for row in rows], np.random.default_rng([seed, 3]), len(rows) // 2 + 1
    strays = feature_matrix(backbone, (stray(paths, empty_seats, size, rng) for _ in range(count)), count, "Strays")
    known = extract(backbone, rows, perturbed, "Familiar pictures")
    heads = Heads(head, caring, fit_gate(known.values, strays, varied.values, recipe.unfamiliar_share))

    probabilities, _ = heads.predict(validation.values)
    scores = {"val": split_scores(heads, validation, actions)}
    if rows := at_most(data.split("test"), _MAX_TEST_FRAMES, seed):
        scores["test"] = split_scores(heads, extract(backbone, rows, plain, "Test"), actions)
    return Calibrated(
        heads, fit_pooling_temperatures(probabilities, validation.labels(actions), validation.samples), scores
    )
