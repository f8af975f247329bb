"""Rewriting a .tflite file so that a 2021 parser, such as the Edge TPU compiler's, reads it."""

from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils

# The version at which each operator first took int8. The quantiser leaves them all at 1.
INT8_VERSIONS = {
    "ADD": 2,
    "AVERAGE_POOL_2D": 2,
    "CONCATENATION": 2,
    "CONV_2D": 3,
    "DEPTHWISE_CONV_2D": 3,
    "FULLY_CONNECTED": 4,
    "LOGISTIC": 2,
    "MAX_POOL_2D": 2,
    "MEAN": 2,
    "MUL": 2,
    "PAD": 2,
    "RELU": 2,
    "RELU6": 2,
    "SLICE": 2,
    "STRIDED_SLICE": 2,
    "SUM": 2,
    "TRANSPOSE": 2,
}


def repacked(content: bytes) -> bytes:
    """The same graph with its weights inside the flatbuffer, and true operator versions."""
    model = flatbuffer_utils.read_model_from_bytearray(bytearray(content))
    graph = model.subgraphs[0]
    if graph.tensors[graph.inputs[0]].type == schema.TensorType.INT8:
        for index, code in enumerate(model.operatorCodes):
            code.version = max(code.version, INT8_VERSIONS.get(flatbuffer_utils.opcode_to_name(model, index), 1))
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))
