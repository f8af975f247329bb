import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils

from dbm_training.export.edgetpu_check import PARAMETER_CACHE_BYTES, edgetpu_problems
from support.models import quarter_means_backbone

PICTURE = (1, 8, 8, 4)


def graph_of(name, *constants, version=1, options=None, shape=PICTURE):
    """One operator on an int8 picture and these constants. Tensor 0 is the input, and tensor 1 the output."""
    model, graph, operator, code = schema.ModelT(), schema.SubGraphT(), schema.OperatorT(), schema.OperatorCodeT()
    model.version, model.subgraphs, model.operatorCodes, model.buffers = 3, [graph], [code], []
    graph.operators, graph.tensors, graph.inputs, graph.outputs = [operator], [], [0], [1]
    for values in (None, None, *constants):
        tensor, buffer = schema.TensorT(), schema.BufferT()
        tensor.shape, tensor.type, tensor.buffer = list(shape), schema.TensorType.INT8, len(model.buffers)
        tensor.quantization = schema.QuantizationParametersT()
        tensor.quantization.scale = [0.1]
        if values is not None:
            tensor.shape, tensor.type = list(values.shape), getattr(schema.TensorType, values.dtype.name.upper())
            buffer.data = values.ravel().view(np.uint8)
        graph.tensors.append(tensor)
        model.buffers.append(buffer)
    code.builtinCode, code.version = getattr(schema.BuiltinOperator, name), version
    operator.inputs, operator.outputs = [0, *range(2, len(graph.tensors))], [1]
    if options:
        kind, fields = options
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, kind)
        operator.builtinOptions = getattr(schema, f"{kind}T")()
        vars(operator.builtinOptions).update(fields)
    return model


def convolution(weights=(4, 3, 3, 4), version=3, shape=PICTURE, **fields):
    constants = np.ones(weights, np.int8), np.zeros(weights[0], np.int32)
    return graph_of("CONV_2D", *constants, version=version, shape=shape, options=("Conv2DOptions", fields))


def with_tensor(model, index, **fields):
    vars(model.subgraphs[0].tensors[index]).update(fields)
    return model


def packed(model):
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def per_channel_dense():
    model = graph_of("FULLY_CONNECTED", np.ones((2, 256), np.int8), version=4)
    model.subgraphs[0].tensors[2].quantization.scale = [0.1, 0.2]
    return model


def outside_weights():
    model = convolution()
    vars(model.buffers[2]).update(data=None, offset=4096, size=144)
    return model


def two_subgraphs():
    model = convolution()
    model.subgraphs *= 2
    return model


def strided_slice(stride):
    return graph_of("STRIDED_SLICE", *np.array([[0] * 4, PICTURE, [1, stride, stride, 1]], np.int32), version=2)


@pytest.mark.parametrize(
    "model",
    [
        convolution(fusedActivationFunction=schema.ActivationFunctionType.RELU6),
        convolution(dilationWFactor=2, dilationHFactor=2),
        graph_of("MEAN", np.array([1, 2], np.int32), version=2),
        graph_of("SOFTMAX", version=2, shape=(1, 22)),
        strided_slice(1),
    ],
)
def test_a_graph_within_the_limits_has_no_problem(model):
    assert edgetpu_problems(packed(model)) == []


@pytest.mark.parametrize(
    ("model", "problem"),
    [
        (graph_of("HARD_SWISH"), "HARD_SWISH is not an Edge TPU operator"),
        (convolution(version=6), "CONV_2D has version 6, where 3"),
        (graph_of("QUANTIZE", version=3), "QUANTIZE has version 3, where 2"),
        (convolution(weights=(4, 3, 3, 2)), "CONV_2D is grouped"),
        (convolution(dilationWFactor=2), "different dilations"),
        (convolution(shape=(2, 8, 8, 4)), "the batch must be 1"),
        (with_tensor(convolution(), 0, shapeSignature=[-1, 8, 8, 4]), "dynamic shape"),
        (with_tensor(convolution(), 0, type=schema.TensorType.INT16), "INT16 tensor"),
        (with_tensor(convolution(), 1, type=schema.TensorType.INT32), "INT32 tensor"),
        (with_tensor(convolution(), 1, quantization=None), "without a quantisation scale"),
        (with_tensor(convolution(weights=(1, 3, 3, 4)), 2, buffer=0), "weights that are not constant"),
        (graph_of("PAD", np.zeros((4, 2), np.int64)), "INT64 tensor"),
        (graph_of("MAX_POOL_2D", options=("Pool2DOptions", {"fusedActivationFunction": 1})), "fused activation"),
        (graph_of("CONCATENATION", *np.zeros((2, *PICTURE), np.int8)), "joins a constant"),
        (graph_of("SOFTMAX"), "more than one vector"),
        (strided_slice(2), "stride other than 1"),
        (per_channel_dense(), "a scale for each channel"),
        (outside_weights(), "outside the flatbuffer"),
        (two_subgraphs(), "2 subgraphs"),
        (convolution(weights=(1, 1, PARAMETER_CACHE_BYTES // 4, 4)), "do not fit the cache"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_is_named_alone(model, problem):
    (found,) = edgetpu_problems(packed(model))
    assert problem in found


def test_a_repeated_problem_is_counted():
    assert edgetpu_problems(quarter_means_backbone()) == ["a FLOAT32 tensor, where 8-bit integers are needed (2 times)"]


def test_other_files_are_problems_and_no_crash():
    assert edgetpu_problems(b"") == edgetpu_problems(b"some other file") == ["not a .tflite file"]
    assert edgetpu_problems(packed(convolution())[:200]) == ["a damaged .tflite file"]
