"""The backbone as a float .tflite file."""

import contextlib
import copy
import io
import tempfile
import warnings
from pathlib import Path

import litert_torch
import torch

from dbm_perception.errors import DbmError, one_line
from dbm_training.export.repack import repacked
from dbm_training.network.backbone import FeatureExtractor


def float_model(backbone: FeatureExtractor) -> bytes:
    example = torch.zeros(1, backbone.preprocessing.height, backbone.preprocessing.width, 3)
    module = copy.deepcopy(backbone).to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    with (
        tempfile.TemporaryDirectory() as scratch,
        warnings.catch_warnings(),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        warnings.simplefilter("ignore")
        file = Path(scratch) / "backbone.tflite"
        try:
            litert_torch.convert(module, (example,)).export(str(file))
        except Exception as error:  # the converter's layers have no common type of error
            raise DbmError(f"LiteRT cannot convert this backbone: {one_line(error)[:300]}") from error
        return repacked(file.read_bytes())
