"""Turns a script into continuous movement."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from dbm_perception.model.actions import NORMAL_DRIVING
from dbm_training.simulator.behaviour.actions import sample_pose
from dbm_training.simulator.behaviour.pose import Hand, Pose
from dbm_training.simulator.behaviour.script import Episode
from dbm_training.simulator.geometry import length, smoothstep, vector
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.vehicle.layout import Layout

_BLEND_SECONDS = 0.5  # centred on the moment at which the label changes
_SECONDS_PER_NORMAL_POSE = 5.0
_HEAD_SWAY, _TORSO_SWAY = vector(2.5, 1.5, 1.0), vector(0.6, 0.7, 0.7)  # degrees
_BLINK_SECONDS = 0.15


class Motion:
    def __init__(self, rng: Generator, script: Sequence[Episode], body: Body, layout: Layout) -> None:
        self._layout = layout
        self._starts: list[float] = []
        self._poses: list[Pose] = []
        for start, end, action in script:
            count = 1 + int((end - start) / _SECONDS_PER_NORMAL_POSE) if action == NORMAL_DRIVING else 1
            for step, time in enumerate(np.linspace(start, end, count, endpoint=False).tolist()):
                pose = sample_pose(rng, action, body, layout)
                self._poses.append(self._continued(pose) if self._poses and step == 0 else pose)
                self._starts.append(time)
        self._sway_rates = rng.uniform(0.6, 3.5, (2, 3, 2))  # radians a second
        self._sway_phases = rng.uniform(0, 2 * np.pi, (2, 3, 2))
        self._blink_period = rng.uniform(3, 6)

    def at(self, time: float) -> Pose:
        pose = self._blended(time)
        head_sway, torso_sway = np.sin(self._sway_rates * time + self._sway_phases).mean(axis=2)
        blinking = -time % self._blink_period < _BLINK_SECONDS
        return replace(
            pose,
            head=pose.head + _HEAD_SWAY * head_sway,
            torso=pose.torso + _TORSO_SWAY * torso_sway,
            expression=np.maximum(pose.expression, vector(0, blinking, 0)),
        )

    def _blended(self, time: float) -> Pose:
        half = _BLEND_SECONDS / 2
        first = max(bisect_right(self._starts, time - half) - 1, 0)
        pose = self._poses[first]
        for index in range(first + 1, bisect_right(self._starts, time + half)):
            pose = pose.towards(self._poses[index], float(smoothstep(-half, half, time - self._starts[index])))
        return pose

    def _continued(self, pose: Pose) -> Pose:
        """Leaves alone what a new action does not need: the legs, and a hand that stays on the wheel."""
        before = self._poses[-1]
        left, right = (
            old if self._on_wheel(old) and self._on_wheel(new) else new
            for old, new in ((before.left, pose.left), (before.right, pose.right))
        )
        return replace(pose, left=left, right=right, knees=before.knees)

    def _on_wheel(self, hand: Hand) -> bool:
        return abs(length(hand.grip - self._layout.wheel) - self._layout.wheel_radius) < 1e-6
