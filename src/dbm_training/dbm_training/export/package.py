"""A trained network to a model folder: export, quantise, calibrate, write."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch

from dbm_perception.camera.picture import brightened
from dbm_perception.model.backbone import Backbone
from dbm_perception.model.folder import ModelFolder, heads_file, write_model_folder
from dbm_perception.model.manifest import ModelManifest, Precision, Variant
from dbm_training.calibration.features import at_most, perturbed_picture
from dbm_training.calibration.variant import calibrate
from dbm_training.data.manifest import Dataset
from dbm_training.export.convert import float_model
from dbm_training.export.edgetpu import COMPILED_NAME, compiled_model, compiler_installed
from dbm_training.export.quantise import int8_model
from dbm_training.network.dbmnet import DbmNet
from dbm_training.network.weights import WEIGHTS_NAME, weights_file
from dbm_training.training.recipe import Recipe

_RANGE_PICTURES = 128
_log = logging.getLogger(__name__)


def exported_backbones(network: DbmNet, data: Dataset, recipe: Recipe) -> dict[Precision, bytes]:
    _log.info("Exporting")
    as_float = float_model(network.backbone)
    pictures = map(
        perturbed_picture(recipe),
        at_most(data.split("train"), _RANGE_PICTURES, recipe.seed),
    )
    inputs = [network.normalised(torch.from_numpy(brightened(picture))[None]).numpy() for picture in pictures]
    return {"float": as_float, "int8": int8_model(as_float, inputs)}


def package(
    network: DbmNet,
    data: Dataset,
    empty_seats: Sequence[str],
    recipe: Recipe,
    description: dict[str, object],
    out: Path,
) -> ModelFolder:
    """`description` holds the manifest's fields that the network cannot tell."""
    preprocessing = network.backbone.preprocessing
    files, variants = {WEIGHTS_NAME: weights_file(network)}, {}
    for precision, model in exported_backbones(network, data, recipe).items():
        _log.info("Calibrating the %s backbone", precision)
        fitted = calibrate(Backbone(model, preprocessing), network.host_head(), data, empty_seats, recipe)
        variant = Variant(
            backbone=f"backbone_{precision}.tflite",
            heads=f"heads_{precision}.npz",
            edgetpu_backbone=COMPILED_NAME if precision == "int8" and compiler_installed() else None,
            pooling_temperatures=fitted.pooling_temperatures,
            scores=fitted.scores,
        )
        files |= {variant.backbone: model, variant.heads: heads_file(fitted.heads)}
        if variant.edgetpu_backbone:
            files[variant.edgetpu_backbone] = compiled_model(model)
        variants[precision] = variant
    manifest = ModelManifest.model_validate({**description, "preprocessing": preprocessing, "variants": variants})
    return write_model_folder(out, manifest, files)
