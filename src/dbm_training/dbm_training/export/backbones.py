"""A network's backbone as the .tflite files of a model folder."""

import logging
from collections.abc import Sequence

import torch

from dbm_perception.camera.picture import brightened
from dbm_perception.errors import DbmError
from dbm_perception.model.manifest import Precision
from dbm_training.calibration.features import at_most, perturbed_picture
from dbm_training.data.manifest import Dataset, Sample
from dbm_training.network.dbmnet import DbmNet
from dbm_training.training.recipe import Recipe

CPU_ONLY = "`--set int8=false` gives a model for the CPU alone"
_RANGE_PICTURES = 128
_log = logging.getLogger(__name__)


def exported_backbones(network: DbmNet, rows: Sequence[Sample], recipe: Recipe) -> dict[Precision, bytes]:
    """The int8 ranges are estimated on perturbed pictures of these rows."""
    # These take many seconds to load, and most of a run does not need them.
    from dbm_training.export.convert import float_model
    from dbm_training.export.edgetpu_check import edgetpu_problems
    from dbm_training.export.quantise import int8_model

    _log.info("Exporting")
    as_float = float_model(network.backbone)
    if not recipe.int8:
        return {"float": as_float}
    pictures = map(perturbed_picture(recipe), at_most(rows, _RANGE_PICTURES, recipe.seed))
    inputs = [network.normalised(torch.from_numpy(brightened(picture))[None]).numpy() for picture in pictures]
    as_int8 = int8_model(as_float, inputs)
    if problems := edgetpu_problems(as_int8):
        raise DbmError(f"backbone '{recipe.backbone}' does not suit the Edge TPU: {'; '.join(problems)}. {CPU_ONLY}")
    return {"float": as_float, "int8": as_int8}


def refuse_unexportable(network: DbmNet, data: Dataset, recipe: Recipe) -> None:
    """Before hours go into training a backbone that is not known to export."""
    if recipe.backbone != Recipe().backbone:
        exported_backbones(network, data.split("train")[:2], recipe)
