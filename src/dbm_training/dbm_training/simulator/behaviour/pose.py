"""A pose as a few numbers that can be blended; the skeleton turns them into bones."""

from __future__ import annotations

from dataclasses import dataclass

from dbm_perception.arrays import Array
from dbm_training.simulator.geometry import length, mix, rotation, rotation_vector
from dbm_training.simulator.graphics.mesh import Mesh


@dataclass(frozen=True)
class Hand:
    grip: Array  # the point just off the palm where a held thing would be
    turn: Array  # its x axis runs along the fingers, and its y axis out of the palm
    curl: Array  # of each joint in degrees, from the thumb to the little finger
    elbow: Array  # the direction in which the elbow points
    slack: float  # how far the wrist gives up `turn` to stay in line with the forearm, from 0 to 1
    prop: Mesh | None = None  # around the grip, in the axes of `turn`

    def towards(self, other: Hand, share: float) -> Hand:
        swing = rotation_vector(other.turn @ self.turn.T)
        return Hand(
            grip=mix(self.grip, other.grip, share),
            turn=rotation(swing, length(swing) * share) @ self.turn,
            curl=mix(self.curl, other.curl, share),
            elbow=mix(self.elbow, other.elbow, share),
            slack=self.slack + (other.slack - self.slack) * share,
            prop=(self if share < 0.5 else other).prop,
        )


@dataclass(frozen=True)
class Pose:
    torso: Array  # yaw, pitch and roll, away from the seat back
    head: Array  # yaw, pitch and roll, away from the road ahead
    expression: Array  # open jaw, closed eyes and smile, each from 0 to 1
    knees: Array  # for the left and the right thigh: its slope outward and upward
    left: Hand
    right: Hand
    mouth_prop: Mesh | None = None  # around the lips, in the head's axes
    visor_down: bool = False

    def towards(self, other: Pose, share: float) -> Pose:
        nearer = self if share < 0.5 else other
        return Pose(
            torso=mix(self.torso, other.torso, share),
            head=mix(self.head, other.head, share),
            expression=mix(self.expression, other.expression, share),
            knees=mix(self.knees, other.knees, share),
            left=self.left.towards(other.left, share),
            right=self.right.towards(other.right, share),
            mouth_prop=nearer.mouth_prop,
            visor_down=nearer.visor_down,
        )
