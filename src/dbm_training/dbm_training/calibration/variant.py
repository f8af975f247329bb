"""Everything that is fitted on one exported backbone's outputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dbm_perception.model.backbone import Backbone
from dbm_perception.model.heads import ActionHead, Heads
from dbm_training.analysis.mapping import LabelMapping
from dbm_training.calibration.caring import fit_caring
from dbm_training.calibration.features import (
    Features,
    at_most,
    extract,
    perturbed_picture,
    plain_picture,
    stray_features,
)
from dbm_training.calibration.gate import fit_gate
from dbm_training.calibration.scores import stored_scores
from dbm_training.calibration.temperature import fit_pooling_temperatures
from dbm_training.data.manifest import Dataset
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
    strays = stray_features(backbone, rows, empty_seats, recipe, len(rows) // 2 + 1)
    known = extract(backbone, rows, perturbed, "Familiar pictures")
    heads = Heads(head, caring, fit_gate(known.values, strays, varied.values, recipe.unfamiliar_share))

    def scored(features: Features) -> dict[str, Any]:
        probabilities, familiar = heads.predict(features.values)[0], heads.gate.accepts(features.values)
        return stored_scores(features.samples, probabilities, familiar, LabelMapping(actions, actions))

    scores = {"val": scored(validation)}
    if rows := at_most(data.split("test"), _MAX_TEST_FRAMES, seed):
        scores["test"] = scored(extract(backbone, rows, plain, "Test"))
    probabilities, _ = heads.predict(validation.values)
    pooling = fit_pooling_temperatures(probabilities, validation.labels(actions), validation.samples)
    return Calibrated(heads, pooling, scores)
