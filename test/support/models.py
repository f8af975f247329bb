"""A real, tiny model folder that needs no PyTorch: it tells the tints of support.pictures apart."""

from dataclasses import replace

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils
from msgspec import structs

from dbm_perception.model.actions import kinds_of
from dbm_perception.model.folder import heads_file, write_model_folder
from dbm_perception.model.heads import ActionHead, Caring, Gate, Heads
from dbm_perception.model.manifest import ModelManifest, Preprocessing, Variant
from dbm_perception.model.probability import unit_length
from support.pictures import TINTS

WIDTH, HEIGHT = 176, 128
PREPROCESSING = Preprocessing(width=WIDTH, height=HEIGHT, mean=(0.43,) * 3, std=(0.25,) * 3)


def quarter_means_backbone():
    """One average pool: the mean colour of each quarter."""
    pool = schema.Pool2DOptionsT()
    pool.padding = schema.Padding.VALID
    pool.filterWidth = pool.strideW = WIDTH // 2
    pool.filterHeight = pool.strideH = HEIGHT // 2
    operator, code, graph, model = schema.OperatorT(), schema.OperatorCodeT(), schema.SubGraphT(), schema.ModelT()
    operator.inputs, operator.outputs = graph.inputs, graph.outputs = [0], [1]
    operator.builtinOptionsType, operator.builtinOptions = schema.BuiltinOptions.Pool2DOptions, pool
    code.builtinCode = code.deprecatedBuiltinCode = schema.BuiltinOperator.AVERAGE_POOL_2D
    graph.operators, graph.tensors = [operator], [schema.TensorT(), schema.TensorT()]
    graph.tensors[0].shape, graph.tensors[1].shape = [1, HEIGHT, WIDTH, 3], [1, 2, 2, 3]
    model.version, model.operatorCodes, model.subgraphs, model.buffers = 3, [code], [graph], [schema.BufferT()]
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def tint_heads(actions):
    tints = np.array([TINTS[action] for action in actions]).reshape(len(actions), 12)
    templates = (tints / 255 - PREPROCESSING.mean[0]) / PREPROCESSING.std[0]
    nearest_template = 2 * templates, -(templates**2).sum(axis=1)
    return Heads(
        ActionHead(np.zeros((1, 12)), np.zeros(1), np.ones((1, 12)), *nearest_template),
        Caring(np.zeros((1, 12)), np.zeros(1), np.zeros(1), np.array(0.5), np.array(0.5)),
        Gate(np.eye(12), np.zeros(12), unit_length(templates), np.array(0.6), np.zeros(12), np.array(1.0)),
    )


def colour_manifest(actions=tuple(TINTS), compiled=False):
    variant = Variant(backbone="backbone.tflite", heads="heads.npz")
    variants = {"float": variant}
    if compiled:  # the stand-in delegate takes over no operator, so the plain graph serves
        variants["int8"] = structs.replace(variant, edgetpu_backbone="backbone.tflite")
    return ModelManifest(actions=kinds_of(actions, {}), views=["any"], preprocessing=PREPROCESSING, variants=variants)


def write_colour_model(folder, actions=tuple(TINTS), compiled=False, action_bias=None):
    heads = tint_heads(actions)
    if action_bias is not None:
        heads = replace(heads, action=replace(heads.action, action_bias=action_bias))
    files = {"backbone.tflite": quarter_means_backbone(), "heads.npz": heads_file(heads)}
    return write_model_folder(folder, colour_manifest(actions, compiled), files).path
