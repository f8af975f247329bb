"""A static check of an int8 .tflite file against the Edge TPU's limits, for machines without the compiler.

The limits are those of Coral's page "TensorFlow models on the Edge TPU". The compiler has others that it does not
document, so a model that passes here may still be refused there.
"""

import struct
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils

from dbm_perception.arrays import Array
from dbm_training.export.repack import INT8_VERSIONS

# The chip has about 8 MB, of which the compiled program takes a part. Compiler logs show about 7 MiB left.
PARAMETER_CACHE_BYTES = 7_000_000

_POOLS = ("AVERAGE_POOL_2D", "MAX_POOL_2D")
_CONVOLUTIONS = ("CONV_2D", "DEPTHWISE_CONV_2D")
_OPERATORS = {
    *_POOLS,
    *_CONVOLUTIONS,
    *("FULLY_CONNECTED", "ADD", "SUB", "MUL", "MAXIMUM", "MINIMUM", "MEAN", "SUM", "L2_NORMALIZATION", "QUANTIZE"),
    *("LOGISTIC", "TANH", "PRELU", "RELU", "RELU6", "RELU_N1_TO_1", "SOFTMAX"),
    *("CONCATENATION", "PAD", "RESHAPE", "SLICE", "SPACE_TO_DEPTH", "SPLIT", "SQUEEZE", "STRIDED_SLICE", "TRANSPOSE"),
    *("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"),
}
_ONE_VERSION_ONLY = ("PRELU", "RELU_N1_TO_1", "RESHAPE", "SQUEEZE")
_EIGHT_BITS = (schema.TensorType.INT8, schema.TensorType.UINT8)
_MAX_SOFTMAX_SIZE = 16_000


def edgetpu_problems(int8_model: bytes) -> list[str]:
    """Each reason why the graph would not run wholly on the Edge TPU, from its cache. Empty if none is seen."""
    if not schema.Model.ModelBufferHasIdentifier(int8_model, 0):
        return ["not a .tflite file"]
    try:
        # Not read_model_from_bytearray, which would move outside weights in and so hide them.
        model = flatbuffer_utils.convert_bytearray_to_object(bytearray(int8_model))
    except (struct.error, TypeError, ValueError, IndexError):
        return ["a damaged .tflite file"]
    if len(model.subgraphs or ()) != 1:
        return [f"{len(model.subgraphs or ())} subgraphs, where one is allowed"]
    graph = _Graph(model)
    problems = Counter([*graph.storage_problems(), *graph.tensor_problems(), *graph.operator_problems()])
    return [problem if count == 1 else f"{problem} ({count} times)" for problem, count in problems.items()]


def _newest_version(operator: str) -> int:
    """The version that brought int8. Later ones are for other types, or came after the last compiler, of 2021."""
    return 1 if operator in _ONE_VERSION_ONLY else INT8_VERSIONS.get(operator, 2)


def _shape(tensor: Any) -> list[int]:
    return [] if tensor.shape is None else [int(size) for size in tensor.shape]


class _Graph:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._tensors = model.subgraphs[0].tensors or []
        self._operators = model.subgraphs[0].operators or []

    def _size(self, buffer_index: int) -> int:
        buffer = self._model.buffers[buffer_index]
        return int(buffer.size) if buffer.data is None else len(buffer.data)

    def _is_constant(self, tensor: Any) -> bool:
        return self._size(tensor.buffer) > 0

    def storage_problems(self) -> Iterator[str]:
        if any(buffer.offset > 1 for buffer in self._model.buffers):
            yield "weights are stored outside the flatbuffer, where the compiler does not look"
        size = sum(map(self._size, {tensor.buffer for tensor in self._tensors}))
        if size > PARAMETER_CACHE_BYTES:
            yield f"{size / 1e6:.1f} MB of parameters do not fit the cache of {PARAMETER_CACHE_BYTES / 1e6:.0f} MB"

    def tensor_problems(self) -> Iterator[str]:
        for tensor in self._tensors:
            constant, shape = self._is_constant(tensor), _shape(tensor)
            # Biases, axes and paddings are int32.
            if tensor.type not in _EIGHT_BITS and not (constant and tensor.type == schema.TensorType.INT32):
                yield f"a {flatbuffer_utils.type_to_name(tensor.type)} tensor, where 8-bit integers are needed"
            if constant:
                continue
            if tensor.type in _EIGHT_BITS and (tensor.quantization is None or tensor.quantization.scale is None):
                yield "an 8-bit tensor without a quantisation scale"
            if any(size < 0 for size in (*shape, *(() if tensor.shapeSignature is None else tensor.shapeSignature))):
                yield "a tensor of dynamic shape"
            elif any(size > 1 for size in shape[:-3]):
                yield f"a tensor of shape {shape}: the batch must be 1, and only the last three axes may be longer"

    def operator_problems(self) -> Iterator[str]:
        for operator in self._operators:
            name = flatbuffer_utils.opcode_to_name(self._model, operator.opcodeIndex)
            version = self._model.operatorCodes[operator.opcodeIndex].version
            if name not in _OPERATORS:
                yield f"{name} is not an Edge TPU operator"
                continue
            if version > _newest_version(name):
                yield f"{name} has version {version}, where {_newest_version(name)} is the newest allowed"
            inputs = [self._tensors[index] for index in operator.inputs if index >= 0]  # -1 is a missing bias
            yield from (f"{name} {problem}" for problem in self._limits(name, inputs, operator.builtinOptions))

    def _limits(self, name: str, inputs: list[Any], options: Any) -> Iterator[str]:
        if name in (*_POOLS, "CONCATENATION") and options and options.fusedActivationFunction:
            yield "has a fused activation"
        if name in (*_CONVOLUTIONS, "FULLY_CONNECTED") and not all(map(self._is_constant, inputs[1:])):
            yield "has weights that are not constant"
        if name in _CONVOLUTIONS and options and options.dilationWFactor != options.dilationHFactor:
            yield "has different dilations in x and y"
        # These two need newer operator versions, whatever version the file claims.
        if name == "CONV_2D" and _shape(inputs[0])[-1] != _shape(inputs[1])[-1]:
            yield "is grouped"
        if name == "FULLY_CONNECTED" and inputs[1].quantization and np.size(inputs[1].quantization.scale) > 1:
            yield "has a scale for each channel"
        if name == "STRIDED_SLICE" and (self._integers(inputs[3]) != 1).any():
            yield "has a stride other than 1"
        if name == "CONCATENATION" and any(map(self._is_constant, inputs)) and len(inputs) > 2:
            yield "joins a constant with more than one other input"
        if name == "SOFTMAX" and not np.prod(_shape(inputs[0])) == _shape(inputs[0])[-1] <= _MAX_SOFTMAX_SIZE:
            yield f"takes more than one vector of {_MAX_SOFTMAX_SIZE:,} values"

    def _integers(self, tensor: Any) -> Array:
        data = self._model.buffers[tensor.buffer].data
        return np.frombuffer(b"" if data is None else bytes(data), np.int32)
