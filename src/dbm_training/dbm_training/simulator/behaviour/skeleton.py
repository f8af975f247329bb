"""Seats a body in a pose: a bent spine, two-bone inverse kinematics for the arms, and skinning."""

import math

import numpy as np

from dbm_perception.arrays import Array
from dbm_training.simulator.behaviour.pose import Hand, Pose
from dbm_training.simulator.geometry import (
    FORWARD,
    LEFT,
    LEFTWARD,
    NO_ROTATION,
    RIGHT,
    UP,
    basis,
    cross,
    length,
    mix,
    rotation,
    rotation_vector,
    unit,
    vector,
    yaw_pitch_roll,
)
from dbm_training.simulator.graphics.mesh import NORMAL, POSITION, Mesh
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.human.layers import Layer

_SPINE = ("spine05", "spine04", "spine03", "spine02", "spine01")
_NECK = ("neck01", "neck02", "neck03", "head")
_SUFFIX = {LEFT: ".L", RIGHT: ".R"}
_WRIST_TO_GRIP = vector(0.085, 0.03, 0)  # in a hand's axes
_KNUCKLE_SHARES = (0.8, 1.15, 0.65)


class Skeleton:
    """Bones as rigid motions from the rest pose. A bone that was not turned moves with its parent."""

    def __init__(self, body: Body, recline: float, torso: Array, head: Array) -> None:
        self._body = body
        self._motions: dict[str, tuple[Array, Array]] = {}
        self.hands: dict[int, tuple[Array, Array]] = {}  # where each grip ended up, and how it is turned
        pelvis = vector(0, -recline - 8, 0)
        chest = torso + vector(0, 5 - recline, 0)
        self._turn("root", yaw_pitch_roll(pelvis))
        for step, bone in enumerate(_SPINE, start=1):
            self._turn(bone, yaw_pitch_roll(mix(pelvis, chest, min(step / 4, 1))))
        for step, bone in enumerate(_NECK, start=1):
            self._turn(bone, yaw_pitch_roll(mix(chest + vector(0, 8, 0), head, step / len(_NECK))))

    @property
    def head_turn(self) -> Array:
        return self._motion("head")[0]

    def on_head(self, rest_point: Array) -> Array:
        return self._carried("head", rest_point)

    def place_limbs(self, pose: Pose) -> None:
        for side, hand, knee in ((LEFT, pose.left, pose.knees[0]), (RIGHT, pose.right, pose.knees[1])):
            self._bend_leg(side, knee)
            self._shrug(side, hand.grip)
            self._reach(side, hand)

    def skin(self, layer: Layer, expression: Array) -> Mesh:
        template = self._body.template
        turns, shifts = zip(*(self._motion(bone) for bone in template.bones), strict=True)
        bones = np.dstack([np.array(turns), np.array(shifts)]).astype(np.float32).reshape(-1, 12)
        motions = (template.weights @ bones).take(layer.anchors, axis=0).reshape(-1, 3, 4)
        grimace = np.tensordot(expression.astype(np.float32), template.expressions, 1)
        rest = layer.mesh.positions + grimace.take(layer.anchors, axis=0)
        vertices = layer.mesh.vertices.copy()
        vertices[:, POSITION] = np.einsum("vij,vj->vi", motions[..., :3], rest) + motions[..., 3]
        vertices[:, NORMAL] = np.einsum("vij,vj->vi", motions[..., :3], vertices[:, NORMAL])
        return Mesh(vertices, layer.mesh.faces)

    def _motion(self, bone: str | None) -> tuple[Array, Array]:
        while bone is not None and bone not in self._motions:
            bone = self._body.template.parents[bone]
        return (NO_ROTATION, np.zeros(3)) if bone is None else self._motions[bone]

    def _carried(self, bone: str, rest_point: Array) -> Array:
        turn, shift = self._motion(bone)
        return np.asarray(turn @ rest_point + shift)

    def _joint(self, bone: str) -> Array:
        return self._carried(bone, self._body.joints[bone])

    def _turn(self, bone: str, turn: Array) -> None:
        """Sets a bone's rotation in the cabin. Parents must be turned before their children."""
        self._motions[bone] = turn, self._joint(bone) - turn @ self._body.joints[bone]

    def _bend(self, bone: str, turn: Array) -> None:
        """Sets a bone's rotation relative to its parent."""
        self._turn(bone, self._motion(bone)[0] @ turn)

    def _rest(self, side: int, *bones: str) -> list[Array]:
        return [self._body.joints[bone + _SUFFIX[side]] for bone in bones]

    def _bend_leg(self, side: int, slope: Array) -> None:
        hip, knee, ankle = self._rest(side, "upperleg01", "lowerleg01", "foot")
        for bone, rest, posed in (
            ("upperleg01", knee - hip, vector(1, side * slope[0], slope[1])),
            ("lowerleg01", ankle - knee, vector(1, 0, -0.95)),
        ):
            self._turn(bone + _SUFFIX[side], basis(posed, LEFTWARD) @ basis(rest, LEFTWARD).T)

    def _shrug(self, side: int, grip: Array) -> None:
        """The shoulder follows a hand that reaches far or high."""
        ahead, _, above = (grip - self._joint("upperarm01" + _SUFFIX[side])) / self._body.arm_length
        forward = np.interp(ahead, [-0.8, 0, 0.9, 1.35], [-18, -2, 3, 22])
        raised = np.interp(above, [-0.3, 0.1, 0.7], [-7, -3, 14])
        self._bend("clavicle" + _SUFFIX[side], rotation(UP, -side * forward) @ rotation(FORWARD, side * raised))

    def _reach(self, side: int, hand: Hand) -> None:
        suffix = _SUFFIX[side]
        rest_shoulder, rest_elbow, rest_wrist = self._rest(side, "upperarm01", "lowerarm01", "wrist")
        rest_upper, rest_lower = rest_elbow - rest_shoulder, rest_wrist - rest_elbow
        shoulder = self._joint("upperarm01" + suffix)

        def solve(turn: Array) -> tuple[Array, Array]:
            span = hand.grip - turn @ _WRIST_TO_GRIP - shoulder
            return _two_bones(span, length(rest_upper), length(rest_lower), hand.elbow)

        # The forearm's direction is only known once the arm is solved, so solve it twice.
        turn = basis(mix(hand.turn[:, 0], unit(solve(hand.turn)[1]), hand.slack), hand.turn[:, 1])
        upper, lower = solve(turn)

        hinge, rest_hinge = cross(upper, lower), cross(rest_upper, rest_lower)
        forearm = basis(lower, hinge) @ basis(rest_lower, rest_hinge).T
        rest_hand = self._rest_hand(side)
        wrist = turn @ rest_hand.T
        twist = float(rotation_vector(wrist @ forearm.T) @ unit(lower))
        self._turn("upperarm01" + suffix, basis(upper, hinge) @ basis(rest_upper, rest_hinge).T)
        self._turn("lowerarm01" + suffix, forearm)
        self._turn("lowerarm02" + suffix, rotation(lower, twist / 2) @ forearm)
        self._turn("wrist" + suffix, wrist)
        self._curl_fingers(side, rest_hand, hand.curl)
        self.hands[side] = self._joint("wrist" + suffix) + turn @ _WRIST_TO_GRIP, turn

    def _rest_hand(self, side: int) -> Array:
        wrist, index, middle, little = self._rest(side, "wrist", "finger2-1", "finger3-1", "finger5-1")
        return basis(middle - wrist, side * cross(middle - wrist, index - little))

    def _curl_fingers(self, side: int, rest_hand: Array, curl: Array) -> None:
        wrist, thumb_base, thumb_tip = self._rest(side, "wrist", "finger1-2", "finger1-3")
        thumb_axis = cross(thumb_tip - thumb_base, wrist + rest_hand @ _WRIST_TO_GRIP - thumb_base)
        for finger, angle in enumerate(curl, start=1):
            axis = thumb_axis if finger == 1 else rest_hand[:, 2]
            for knuckle, share in enumerate(_KNUCKLE_SHARES, start=1):
                self._bend(f"finger{finger}-{knuckle}{_SUFFIX[side]}", rotation(axis, angle * share))


def _two_bones(span: Array, first: float, second: float, bend_towards: Array) -> tuple[Array, Array]:
    """Two bones of the given lengths that cover `span`, or point along it where it is too long."""
    distance = min(max(length(span), 0.1), 0.995 * (first + second))
    along, outward, _ = basis(span, bend_towards).T
    foot = (first**2 - second**2 + distance**2) / (2 * distance)
    upper = along * foot + outward * math.sqrt(max(first**2 - foot**2, 1e-6))
    return upper, along * distance - upper
