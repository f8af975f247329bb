"""The backbone as a float .tflite file."""

import copy
import tempfile
from pathlib import Path

import litert_torch
import torch

from dbm_perception.errors import DbmError, one_line
from dbm_training.export.quiet import quiet
from dbm_training.export.repack import repacked
from dbm_training.network.backbone import FeatureExtractor


def float_model(backbone: FeatureExtractor) -> bytes:
    example = torch.zeros(1, backbone.preprocessing.height, backbone.preprocessing.width, 3)
    module = copy.deepcopy(backbone).to(memory_format=torch.contiguous_format).eval()
    with tempfile.TemporaryDirectory() as scratch, quiet():
        file = Path(scratch) / "backbone.tflite"
        try:
            litert_torch.convert(module, (example,)).export(str(file))
        except Exception as error:  # the converter's layers have no common type of error
            raise DbmError(f"LiteRT cannot convert this backbone: {one_line(error)[:300]}") from error
        return repacked(file.read_bytes())
