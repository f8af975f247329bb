"""The backbone as a float .tflite file."""

import contextlib
import copy
import io
import tempfile
import warnings
from pathlib import Path

import litert_torch
import torch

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
        litert_torch.convert(module, (example,)).export(str(file))
        return repacked(file.read_bytes())
