"""The float backbone as a full-integer one."""

from collections.abc import Iterable

from ai_edge_litert.interpreter import Interpreter
from ai_edge_quantizer import quantizer, recipe

from dbm_perception.arrays import Array
from dbm_training.export.quiet import quiet
from dbm_training.export.repack import repacked


def int8_model(float_model: bytes, inputs: Iterable[Array]) -> bytes:
    """`inputs` are normalised (1, height, width, 3) pictures, from which the ranges are estimated."""
    ((signature, names),) = Interpreter(model_content=float_model).get_signature_list().items()
    tool = quantizer.Quantizer(bytearray(float_model), recipe.static_wi8_ai8())
    with quiet():
        ranges = tool.calibrate({signature: [{names["inputs"][0]: picture} for picture in inputs]}, num_threads=1)
        result = tool.quantize(ranges)
    return repacked(bytes(result.quantized_model))
