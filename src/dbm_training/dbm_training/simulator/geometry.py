"""Vectors and rotations in the cabin frame.

The origin is between the driver's hips; x points forward, y to the driver's left and z up. Lengths are in
metres and angles in degrees.
"""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike

from dbm_perception.arrays import Array

FORWARD, LEFTWARD, UP = np.eye(3)
NO_ROTATION = np.eye(3)
# A side is the sign of y, so one formula places either hand.
LEFT, RIGHT = 1, -1


def vector(*components: float) -> Array:
    return np.array(components, dtype=float)


def length(direction: Array) -> float:
    return math.sqrt(direction @ direction)


def unit(direction: Array) -> Array:
    return direction / (length(direction) + 1e-12)


def unit_rows(directions: Array) -> Array:
    return np.asarray(directions / (np.linalg.norm(directions, axis=-1, keepdims=True) + 1e-12))


def cross(a: Array, b: Array) -> Array:
    """The cross product of two single vectors, for which `np.cross` is ten times slower."""
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return vector(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def rotation(axis: Array, degrees: float) -> Array:
    return cv2.Rodrigues(unit(axis) * math.radians(degrees))[0]


def rotation_vector(matrix: Array) -> Array:
    """The axis of a rotation, scaled by its angle in degrees."""
    return np.asarray(np.degrees(cv2.Rodrigues(matrix)[0].ravel()))


def yaw_pitch_roll(angles: Array) -> Array:
    """Positive yaw turns left, positive pitch tips forward and positive roll tips to the right."""
    yaw, pitch, roll = angles
    return np.asarray(rotation(UP, yaw) @ rotation(LEFTWARD, pitch) @ rotation(FORWARD, roll))


def basis(first: Array, second: Array) -> Array:
    """The rotation whose x axis is `first` and whose y axis is as near to `second` as it can be."""
    x_axis = unit(first)
    y_axis = unit(second - x_axis * (x_axis @ second))
    return np.array([x_axis, y_axis, cross(x_axis, y_axis)]).T


def smoothstep(low: float, high: float, value: ArrayLike) -> Array:
    ramp = np.clip((np.asarray(value) - low) / (high - low), 0, 1)
    return np.asarray(ramp * ramp * (3 - 2 * ramp))


def mix(start: Array, end: Array, share: float | Array) -> Array:
    return np.asarray(start + (end - start) * share)
