"""A .tflite backbone: a picture in, a feature vector out."""

import importlib
from collections.abc import Sequence
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import cv2
import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.camera.picture import brightened
from dbm_perception.errors import DbmError, one_line
from dbm_perception.model.manifest import Preprocessing

RUNTIMES = ("ai_edge_litert", "tflite_runtime")


def installed_runtimes() -> list[str]:
    """The LiteRT packages here, the faster on a CPU first."""
    runtimes = [name for name in RUNTIMES if find_spec(name)]
    if not runtimes:
        raise DbmError("LiteRT is not installed: pip install ai-edge-litert")
    return runtimes


def interpreter_module(runtime: str) -> ModuleType:
    return importlib.import_module(f"{runtime}.interpreter")


def _input_table(preprocessing: Preprocessing, details: dict[str, Any]) -> Array:
    """Normalisation and quantisation in one look-up: the network's input for each level of each channel."""
    values = (np.arange(256)[:, None, None] / 255 - np.array(preprocessing.mean)) / np.array(preprocessing.std)
    scale, zero_point = details["quantization"]
    if scale:
        limits = np.iinfo(details["dtype"])
        values = np.clip(np.round(values / scale + zero_point), limits.min, limits.max)
    table: Array = values.astype(details["dtype"])
    return table


class Backbone:
    def __init__(
        self, model: bytes, preprocessing: Preprocessing, runtime: str = "", delegates: Sequence[Any] = ()
    ) -> None:
        module = interpreter_module(runtime or installed_runtimes()[0])
        try:
            self._interpreter = module.Interpreter(
                model_content=model, num_threads=1, experimental_delegates=list(delegates)
            )
            self._interpreter.allocate_tensors()
        except (ValueError, RuntimeError) as error:
            raise DbmError(f"LiteRT cannot load the backbone: {one_line(error)}") from error
        source, result = self._interpreter.get_input_details()[0], self._interpreter.get_output_details()[0]
        if tuple(source["shape"]) != (1, preprocessing.height, preprocessing.width, 3):
            raise DbmError(f"the backbone takes {source['shape'].tolist()}, which is not the manifest's size")
        self._table = _input_table(preprocessing, source)
        self._input = self._interpreter.tensor(source["index"])
        self._output_index = result["index"]
        self._output_scale, self._output_zero_point = result["quantization"]

    def features(self, picture: Array) -> Array:
        cv2.LUT(brightened(picture), self._table, dst=self._input()[0])
        self._interpreter.invoke()
        features: Array = self._interpreter.get_tensor(self._output_index).ravel()
        if self._output_scale:
            features = (features.astype(np.float32) - self._output_zero_point) * self._output_scale
        return features

    def close(self) -> None:
        """Let go of the interpreter and its delegate, whoever still holds this object."""
        del self._input, self._interpreter
