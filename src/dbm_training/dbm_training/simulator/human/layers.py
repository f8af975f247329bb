"""Meshes that move with a body: skin, clothes, hair and whatever else is worn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dbm_perception.arrays import Array
from dbm_training.simulator.geometry import mix
from dbm_training.simulator.graphics.mesh import Material, Mesh, merge, vertex_normals
from dbm_training.simulator.human.body import Body


@dataclass(frozen=True)
class Layer:
    mesh: Mesh
    anchors: Array  # for each vertex, the body vertex that it moves with


def pinned(mesh: Mesh, anchor: int) -> Layer:
    """Something rigid, such as glasses or a watch."""
    return Layer(mesh, np.full(len(mesh.vertices), anchor))


def stack(layers: Sequence[Layer]) -> Layer:
    return Layer(merge([layer.mesh for layer in layers]), np.concatenate([layer.anchors for layer in layers]))


def cut(body: Body, surface: Array, inside: Array, uv: Array, material: Material) -> Layer:
    """The part of a surface, given for each body vertex, where `inside` is positive.

    Vertices just outside are pulled onto the outline, so that a hem is smooth however coarse the mesh.
    """
    template, kept = body.template, inside > 0
    faces = template.faces[kept[template.faces].any(axis=1)]
    outer, inner = template.edges[~kept[template.edges[:, 0]] & kept[template.edges[:, 1]]].T
    share = inside[outer] / (inside[outer] - inside[inner])
    positions = surface.copy()
    positions[outer] = mix(surface[outer], surface[inner], share[:, None])

    used = np.bincount(faces.ravel(), minlength=len(surface)) > 0
    anchors = np.flatnonzero(used)
    faces = (np.cumsum(used) - 1)[faces]
    if material.colour.ndim == 2:
        material = replace(material, colour=material.colour[anchors])
    normals = vertex_normals(surface[anchors], faces)
    return Layer(Mesh.build(positions[anchors], normals, uv[anchors], faces, material), anchors)
