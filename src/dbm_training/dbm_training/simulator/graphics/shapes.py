"""The few primitives that cabins, props and accessories are made of."""

from functools import cache

import numpy as np

from dbm_perception.arrays import Array
from dbm_training.simulator.geometry import NO_ROTATION, basis, length, unit_rows, vector
from dbm_training.simulator.graphics.mesh import Material, Mesh, face_normals

# Roundness along a shape's z axis and around it: 0 is square and 1 is round.
Roundness = tuple[float, float]
BOX, CUSHION, BALL, CYLINDER = (0.25, 0.25), (0.55, 0.55), (1.0, 1.0), (0.2, 1.0)
_SKEW = vector(0.83, 0.13, 0.54)  # parallel to no edge in a cabin


@cache
def grid_faces(rows: int, columns: int) -> Array:
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    below = corner + columns
    return np.asarray(np.r_[np.c_[corner, corner + 1, below], np.c_[corner + 1, below + 1, below]], np.int32)


@cache
def _superellipsoid(roundness: Roundness) -> tuple[Array, Array]:
    latitude, longitude = np.mgrid[-np.pi / 2 : np.pi / 2 : 7j, -np.pi : np.pi : 13j].reshape(2, -1)

    def power(values: Array, exponent: float) -> Array:
        return np.asarray(np.sign(values.round(9)) * np.abs(values) ** exponent)

    def points(along: float, around: float) -> Array:
        ring = power(np.cos(latitude), along)
        x, y = ring * power(np.cos(longitude), around), ring * power(np.sin(longitude), around)
        return np.column_stack([x, y, power(np.sin(latitude), along)])

    return points(*roundness), points(2 - roundness[0], 2 - roundness[1])


def block(
    centre: Array,
    half_size: tuple[float, float, float],
    material: Material,
    roundness: Roundness = CUSHION,
    turn: Array = NO_ROTATION,
    taper: float = 0.0,
) -> Mesh:
    """Anything between a box and a ball. `taper` widens its top and narrows its bottom."""
    points, normals = _superellipsoid(roundness)
    points = points * half_size
    if taper:
        points[:, :2] *= 1 + taper * points[:, 2:] / half_size[2]
    uv = points @ np.array([[1, 0.4], [1, 0], [0, 1]])
    normals = unit_rows(normals / half_size)
    return Mesh.build(points @ turn.T + centre, normals @ turn.T, uv, grid_faces(7, 13), material)


def rod(start: Array, end: Array, radius: float, material: Material, roundness: Roundness = CYLINDER) -> Mesh:
    turn = basis(end - start, _SKEW)[:, [1, 2, 0]]
    return block((start + end) / 2, (radius, radius, length(end - start) / 2), material, roundness, turn)


def tube(path: Array, radius: float, across: Array, material: Material) -> Mesh:
    """A tube along a path that never runs in the direction `across`."""
    tangents = unit_rows(np.gradient(path, axis=0, edge_order=2))
    outward = unit_rows(np.cross(tangents, across))
    angles = np.linspace(0, 2 * np.pi, 7)[None, :, None]
    normals = outward[:, None] * np.cos(angles) + np.cross(tangents, outward)[:, None] * np.sin(angles)
    points = (path[:, None] + radius * normals).reshape(-1, 3)
    uv = np.column_stack([points[:, 0] + points[:, 1], points[:, 2]])
    return Mesh.build(points, normals.reshape(-1, 3), uv, grid_faces(len(path), 7), material)


def ring(centre: Array, turn: Array, radius: float, thickness: float, material: Material) -> Mesh:
    """A ring around the x axis of `turn`."""
    angles = np.linspace(0, 2 * np.pi, 25 if radius > 0.1 else 11)
    circle = np.column_stack([np.zeros_like(angles), np.sin(angles), np.cos(angles)])
    return tube(centre + radius * circle @ turn.T, thickness, turn[:, 0], material)


def sheet(edge: Array, other_edge: Array, facing: Array, material: Material) -> Mesh:
    """The surface between two lines of points, visible from the side that `facing` points to."""
    points, faces = np.concatenate([edge, other_edge]), grid_faces(2, len(edge))
    backwards = face_normals(points, faces) @ facing < 0
    uv = np.delete(points, np.abs(facing).argmax(), axis=1)
    return Mesh.build(points, facing, uv, np.where(backwards[:, None], faces[:, ::-1], faces), material)


def wall(corner: Array, along: Array, across: Array, facing: Array, material: Material) -> Mesh:
    edge = np.array([corner, corner + along])
    return sheet(edge, edge + across, facing, material)
