"""Triangle meshes that carry their material on each vertex, so that a whole scene is one draw call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dbm_perception.arrays import Array
from dbm_training.simulator.geometry import NO_ROTATION, unit_rows

# The columns of `Mesh.vertices`, as the vertex shader reads them.
VERTEX_FORMAT = ("3f 3f 3f 4f 4f 1f", "position", "normal", "colour", "uv", "finish", "layer")
POSITION, NORMAL = slice(0, 3), slice(3, 6)


@dataclass(frozen=True)
class Material:
    colour: Array  # one colour, or one for each vertex
    gloss: float = 0.1
    glow: float = 0.0  # above 0, the surface shines by itself and takes no light
    layer: int = 0  # of the pattern bank
    pattern: float = 0.0  # how strongly that layer shows
    pattern_scale: float = 2.0  # repeats in a metre
    relief: float = 0.0
    relief_scale: float = 2.0
    shift: float = 0.0  # of both textures, so that no two surfaces show the same part


@dataclass(frozen=True)
class Mesh:
    vertices: Array
    faces: Array  # anticlockwise seen from outside; the inside is not drawn

    @classmethod
    def build(cls, positions: Array, normals: Array, uv: Array, faces: Array, material: Material) -> Mesh:
        """`uv` is in metres along the surface."""
        vertices = np.empty((len(positions), 18), dtype=np.float32)
        vertices[:, POSITION] = positions
        vertices[:, NORMAL] = normals
        vertices[:, 6:9] = material.colour
        vertices[:, 9:11] = uv * material.pattern_scale + material.shift
        vertices[:, 11:13] = uv * material.relief_scale + material.shift
        vertices[:, 13:] = material.pattern, material.relief, material.gloss, material.glow, material.layer
        return cls(vertices, faces)

    @property
    def positions(self) -> Array:
        return self.vertices[:, POSITION]

    def moved(self, offset: Array, turn: Array = NO_ROTATION) -> Mesh:
        vertices = self.vertices.copy()
        vertices[:, POSITION] = self.positions @ turn.T + offset
        vertices[:, NORMAL] = self.vertices[:, NORMAL] @ turn.T
        return Mesh(vertices, self.faces)


def merge(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]]).tolist()
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(faces, dtype=np.int32))


def face_normals(positions: Array, faces: Array) -> Array:
    """Scaled by twice each face's area."""
    first, second, third = (positions.take(corner, axis=0) for corner in faces.T)
    return np.cross(second - first, third - first)


def vertex_normals(positions: Array, faces: Array) -> Array:
    corners = faces.ravel()
    sums = [np.bincount(corners, axis.repeat(3), len(positions)) for axis in face_normals(positions, faces).T]
    return unit_rows(np.column_stack(sums))
