"""A trained network to a model folder: export, quantise, calibrate, write."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dbm_perception.errors import DbmError
from dbm_perception.model.backbone import Backbone
from dbm_perception.model.folder import ModelFolder, heads_file, write_model_folder
from dbm_perception.model.manifest import ModelManifest, Precision, Variant
from dbm_perception.schema import plain
from dbm_training.calibration.variant import Calibrated, calibrate
from dbm_training.data.manifest import Dataset
from dbm_training.export.backbones import CPU_ONLY, exported_backbones
from dbm_training.export.edgetpu import COMPILED_NAME, compiled_model, compiler_installed
from dbm_training.network.dbmnet import DbmNet
from dbm_training.network.weights import WEIGHTS_NAME, weights_file
from dbm_training.training.recipe import Recipe

_MAX_INT8_LOSS = 0.02
# In a tiny validation set, 2 points are less than one frame.
_CHANCE_FRAMES = 3
_log = logging.getLogger(__name__)


def require_faithful_int8(as_float: Mapping[str, Any], as_int8: Mapping[str, Any]) -> None:
    """From the two backbones' scores on the same frames."""
    lost = as_float["accuracy"] - as_int8["accuracy"]
    if lost > max(_MAX_INT8_LOSS, _CHANCE_FRAMES / as_float["frames"]) + 1e-9:
        raise DbmError(
            f"quantisation loses {lost * 100:.1f} points of top-1, more than {_MAX_INT8_LOSS * 100:.0f}. {CPU_ONLY}"
        )


def variant_files(precision: Precision, backbone: bytes, fitted: Calibrated) -> tuple[Variant, dict[str, bytes]]:
    variant = Variant(
        backbone=f"backbone_{precision}.tflite",
        heads=f"heads_{precision}.npz",
        edgetpu_backbone=COMPILED_NAME if precision == "int8" and compiler_installed() else None,
        pooling_temperatures=fitted.pooling_temperatures,
        scores=fitted.scores,
    )
    files = {variant.backbone: backbone, variant.heads: heads_file(fitted.heads)}
    if variant.edgetpu_backbone:
        files[variant.edgetpu_backbone] = compiled_model(backbone)
    return variant, files


def package(
    network: DbmNet, data: Dataset, empty_seats: Sequence[str], recipe: Recipe, description: dict[str, Any], out: Path
) -> ModelFolder:
    """`description` holds the manifest's fields that the network cannot tell."""
    preprocessing, actions = network.backbone.preprocessing, list(description["actions"])
    files, variants = {WEIGHTS_NAME: weights_file(network)}, {}
    for precision, model in exported_backbones(network, data.split("train"), recipe).items():
        _log.info("Calibrating the %s backbone", precision)
        fitted = calibrate(Backbone(model, preprocessing), network.host_head(), actions, data, empty_seats, recipe)
        variants[precision], own_files = variant_files(precision, model, fitted)
        files |= own_files
    if recipe.int8:
        require_faithful_int8(variants["float"].scores["val"], variants["int8"].scores["val"])
    training = description["training"] | {"recipe": plain(recipe)}
    manifest = ModelManifest(**description | {"training": training}, preprocessing=preprocessing, variants=variants)
    return write_model_folder(out, manifest, files)
