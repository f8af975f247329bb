"""Where cabin cameras are mounted, and how much they vary."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array, Size
from dbm_perception.errors import DbmError
from dbm_training.simulator.chance import Range, within
from dbm_training.simulator.geometry import UP, cross, length, mix, rotation, unit, vector
from dbm_training.simulator.vehicle.layout import Layout

_NEAR, _FAR = 0.12, 12.0


@dataclass(frozen=True)
class Mount:
    offset: tuple[Range, Range, Range]  # from the wheel's hub
    aim: Range  # from the driver's head (0) to the hub (1)
    aim_drop: Range  # metres below that
    half_height: Range  # metres seen above the aim point
    roll: Range


MOUNTS = {
    "front_left": Mount(((0.05, 0.3), (0.18, 0.3), (0.22, 0.42)), (0, 0.25), (0.06, 0.2), (0.34, 0.52), (-10, 10)),
    "front": Mount(((0.18, 0.42), (-0.2, 0.08), (0.23, 0.44)), (0, 0.2), (0.05, 0.19), (0.34, 0.55), (-7, 7)),
    "front_right": Mount(
        ((0.02, 0.4), (-0.85, -0.28), (0.14, 0.44)), (0.05, 0.45), (0.04, 0.17), (0.35, 0.56), (-9, 9)
    ),
    "side": Mount(((-0.55, -0.03), (-1.06, -0.8), (0.2, 0.52)), (0.18, 0.58), (0.09, 0.22), (0.38, 0.55), (-2, 29)),
    "overhead": Mount(((-0.12, 0.06), (-0.44, -0.34), (0.44, 0.52)), (0.2, 0.4), (0.1, 0.2), (0.42, 0.58), (-8, 8)),
}
# `overhead` is left out, so that there is a view which a model has never been trained on.
DEFAULT_CAMERAS = ("front_left", "front", "front_right", "side")


def check_cameras(names: Sequence[str]) -> None:
    if not names or len(set(names)) < len(names) or not set(names) <= set(MOUNTS):
        raise DbmError(f"Cameras must be one or more of {', '.join(MOUNTS)}, each once; got {list(names)}.")


@dataclass(frozen=True)
class Camera:
    eye: Array
    axes: Array  # rows: right, up, backward
    focal_length: float  # in half picture heights

    @classmethod
    def sample(cls, rng: Generator, name: str, layout: Layout) -> Camera:
        mount = MOUNTS[name]
        eye = layout.wheel + vector(*(within(rng, bounds) for bounds in mount.offset))
        eye[2] = min(eye[2], layout.roof - 0.04)
        target = mix(layout.head, layout.wheel, within(rng, mount.aim)) - UP * within(rng, mount.aim_drop)
        target[1] += rng.normal(0, 0.04)
        gaze = unit(target - eye)
        right = rotation(gaze, within(rng, mount.roll)) @ unit(cross(gaze, UP))
        focal_length = length(target - eye) / within(rng, mount.half_height)
        return cls(eye, np.array([right, cross(right, gaze), -gaze]), focal_length)

    def view_projection(self, size: Size) -> Array:
        view = np.eye(4)
        view[:3] = np.column_stack([self.axes, -self.axes @ self.eye])
        projection = np.diag([self.focal_length * size[1] / size[0], self.focal_length, 0.0, 0.0])
        projection[2, 2:] = vector(_FAR + _NEAR, 2 * _FAR * _NEAR) / (_NEAR - _FAR)
        projection[3, 2] = -1
        return projection @ view
