"""The places a hand can be. Each function draws one at random, for either side."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.behaviour import props
from dbm_training.simulator.behaviour.pose import Hand
from dbm_training.simulator.behaviour.skeleton import Skeleton
from dbm_training.simulator.chance import Range, chance, pick, within
from dbm_training.simulator.geometry import FORWARD, LEFT, LEFTWARD, UP, basis, cross, rotation, unit, vector
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.vehicle.layout import Layout


@dataclass(frozen=True)
class Limb:
    """One arm of a driver whose trunk is already posed. Its y values are outward, whichever side it is."""

    rng: Generator
    side: int
    body: Body
    layout: Layout
    trunk: Skeleton

    def point(self, x: Range, outward: Range, z: Range) -> Array:
        return vector(within(self.rng, x), self.side * within(self.rng, outward), within(self.rng, z))

    def direction(self, x: float, outward: float, z: float, spread: float = 0.15) -> Array:
        return unit(vector(x, self.side * outward, z)) + self.rng.normal(0, spread, 3)

    def curl(self, bounds: Range, straight_fingers: int = 0) -> Array:
        angles = self.rng.uniform(*bounds) + self.rng.normal(0, 4, 5)
        angles[0] *= self.rng.uniform(0, 0.45)
        angles[1 : 1 + straight_fingers] = self.rng.uniform(0, 12)
        return angles

    def elbow(self, lift: Range = (0.05, 0.55), forward: Range = (-0.2, 0.1)) -> Array:
        return self.point(forward, lift, (-1, -1))

    def by_head(self, landmark: Array, offset: Array, fingers: Array, palm: Array, curl: Array) -> Hand:
        """A hand that is placed and turned in the head's axes."""
        turn = self.trunk.head_turn @ basis(fingers, palm)
        return Hand(self.trunk.on_head(landmark + offset), turn, curl, self.elbow((-0.25, 0.9), (0.1, 1.0)), 0.25)

    @property
    def ear(self) -> Array:
        return np.asarray(self.body.left_ear * (1, self.side, 1))


Placement = Callable[[Limb], Hand]


def on_wheel(limb: Limb) -> Hand:
    rng, layout = limb.rng, limb.layout
    angle = within(rng, pick(rng, [(25, 105), (-12, 40), (90, 165)], [70, 12, 18]))
    spoke, column = layout.wheel_spoke(limb.side * angle), layout.wheel_turn @ FORWARD
    turn = basis(column + rng.uniform(0, 0.5) * spoke + 0.2 * UP, rng.uniform(0, 0.7) * column - spoke)
    curl = limb.curl((45, 72) if chance(rng, 0.88) else (10, 40))
    return Hand(layout.wheel + spoke * layout.wheel_radius, turn, curl, limb.elbow(), rng.uniform(0.2, 0.5))


def on_lap(limb: Limb) -> Hand:
    grip = limb.point((0.13, 0.34), (0.03, 0.2), (0.12, 0.17)) + limb.body.girth * vector(1, 0, 1)
    turn = basis(limb.direction(1, -0.3, 0), limb.direction(0, -0.3, -1, 0.2))
    return Hand(grip, turn, limb.curl((8, 40)), limb.elbow((0.3, 0.8), (-0.8, -0.2)), 0.5)


def resting(limb: Limb) -> Hand:
    """On the lap, or on whatever is on that side: the door, the gear lever or the armrest."""
    hand, layout = on_lap(limb), limb.layout
    if limb.side == LEFT:
        supports = [vector(0.27, layout.door - 0.07, layout.sill - drop) for drop in (0.0, 0.22)]
    else:
        supports = [layout.gear_lever + 0.015 * UP, vector(0.17, -0.3, 0.12)]
    return replace(hand, grip=pick(limb.rng, [hand.grip, *supports], [2, 1, 1]))


def gesturing(limb: Limb) -> Hand:
    grip = limb.point((0.1, limb.layout.wheel[0] - 0.1), (0.08, 0.3), (0.22, 0.48))
    turn = basis(limb.direction(1, 0.1, 0.5, 0.3), limb.direction(0, -1, 0.4, 0.5))
    return Hand(grip, turn, limb.curl((0, 25)), limb.elbow(), 0.5)


def raised(limb: Limb) -> Hand:
    """Open and upright, well clear of the wheel."""
    grip = limb.point((0.08, limb.layout.wheel[0] - 0.18), (0.18, 0.32), (0.42, 0.6))
    turn = basis(limb.direction(0.2, 0.1, 1), limb.direction(1, -0.4, 0, 0.3))
    return Hand(grip, turn, limb.curl((0, 12)), limb.elbow(), 0.3)


def texting(limb: Limb) -> Hand:
    rng, hub = limb.rng, limb.layout.wheel
    outward, height = ((0.03, 0.26), (0.3, 0.62)) if limb.side == LEFT else ((0.0, 0.27), (0.23, 0.58))
    grip = limb.point((0.12 + 2 * limb.body.girth, hub[0] - 0.05), outward, height)
    tilt = rotation(LEFTWARD, rng.uniform(-30, 25))
    turn = tilt @ basis(limb.direction(0.7, -0.35, 0.55, 0.2), limb.direction(-0.55, -rng.uniform(0.1, 0.9), 0.6, 0.2))
    return Hand(grip, turn, limb.curl((15, 48)), limb.elbow(), 0.25, props.phone(rng, limb.side, at_ear=False))


def phoning(limb: Limb) -> Hand:
    rng = limb.rng
    down_the_cheek = rng.random()
    offset = limb.point((0.02, 0.05), (0.016, 0.036), (-0.06, -0.025)) + down_the_cheek * vector(0.05, 0, -0.04)
    fingers, palm = limb.direction(-rng.uniform(0.15, 1.0), 0.1, 1, 0.1), limb.direction(-0.25, -1, 0, 0.12)
    hand = limb.by_head(limb.ear, offset, fingers, palm, limb.curl((15, 50)))
    return replace(hand, slack=0.15, prop=props.phone(rng, limb.side, at_ear=True))


def _holding_drink(limb: Limb, rim: Array, tip: float) -> Hand:
    up = rotation(LEFTWARD, -tip) @ limb.direction(0, -0.1, 1, 0.06)
    palm = limb.direction(-0.3, -1, 0, 0.12)
    turn = basis(limb.side * cross(up, palm), palm)
    grip = rim - turn @ (props.CUP_RIM * props.thumbward(limb.side) + vector(0, 0.012, 0))
    elbow = limb.elbow((0.1, 0.8), (0.1, 0.7))
    return Hand(grip, turn, limb.curl((25, 42)), elbow, 0.12, props.refreshment(limb.rng, limb.side))


def sipping(limb: Limb) -> Hand:
    rim = limb.trunk.on_head(limb.body.mouth + limb.point((0.015, 0.05), (-0.01, 0.015), (0.0, 0.03)))
    return _holding_drink(limb, rim, limb.rng.uniform(25, 100))


def holding_drink(limb: Limb) -> Hand:
    rim = limb.trunk.on_head(limb.body.mouth) + limb.point((0.07, 0.26), (0.0, 0.16), (-0.2, 0.02))
    return _holding_drink(limb, rim, limb.rng.normal(3, 10))


def _with_cigarette(limb: Limb, hand: Hand) -> Hand:
    between_fingers = vector(0.05, -0.005, 0) + 0.015 * props.thumbward(limb.side)
    prop = props.cigarette(between_fingers, vector(0.15, -1, 0) + 0.3 * props.thumbward(limb.side))
    return replace(hand, curl=limb.curl((50, 70), straight_fingers=2), prop=prop)


def puffing(limb: Limb) -> Hand:
    offset = limb.point((0.015, 0.04), (0.015, 0.04), (-0.055, -0.035))
    fingers, palm = limb.direction(0.1, -0.5, 1, 0.1), limb.direction(-1, -0.1, 0, 0.1)
    return _with_cigarette(limb, limb.by_head(limb.body.mouth, offset, fingers, palm, np.zeros(5)))


def holding_cigarette(limb: Limb) -> Hand:
    grip = limb.trunk.on_head(limb.body.mouth) + limb.point((0.07, 0.22), (0.1, 0.24), (-0.12, 0.03))
    turn = basis(limb.direction(0.3, 0.1, 1), limb.direction(-1, 0.1, 0.1, 0.2))
    return _with_cigarette(limb, Hand(grip, turn, np.zeros(5), limb.elbow(), 0.25))


def covering_mouth(limb: Limb) -> Hand:
    offset = limb.point((0.02, 0.04), (0.0, 0.025), (-0.04, -0.015))
    fingers, palm = limb.direction(0, -1, 0.6, 0.1), limb.direction(-1, 0, 0, 0.1)
    return limb.by_head(limb.body.mouth, offset, fingers, palm, limb.curl((0, 14)))


def in_hair(limb: Limb) -> Hand:
    outward = unit(limb.point((-0.9, 0.9), (0.1, 1.1), (-0.1, 1.1)))
    offset = vector(-0.07, 0, 0.02) + outward * limb.rng.uniform(0.095, 0.125)
    hand = limb.by_head(limb.body.eyes, offset, limb.direction(-0.7, -0.25, 0.65), -outward, limb.curl((5, 40)))
    return replace(hand, elbow=limb.point((0.4, 1), (0.0, 0.9), (-1.2, -0.3)), slack=0.45)


def at_face(limb: Limb) -> Hand:
    rng = limb.rng
    offset = limb.point((0.01, 0.11), (-0.01, 0.08), (-0.13, 0.04))
    fingers, palm = limb.direction(-0.25, -0.3, 1, 0.2), limb.direction(-1, -0.7, 0, 0.25)
    hand = limb.by_head(limb.body.eyes, offset, fingers, palm, limb.curl((15, 62), int(chance(rng, 0.4))))
    return replace(hand, slack=0.4, prop=props.cosmetic(rng, limb.side) if chance(rng, 0.3) else None)


def at_visor(limb: Limb) -> Hand:
    grip = limb.layout.visor + limb.point((-0.12, 0.03), (0.0, 0.22), (-0.08, 0.05))
    turn = basis(limb.direction(0.4, 0, 1), limb.direction(1, -0.5, -0.2, 0.3))
    return Hand(grip, turn, limb.curl((15, 50)), limb.elbow(forward=(0.2, 0.8)), 0.6)


def _operating(limb: Limb, control: Array, pointing: float) -> Hand:
    turn = basis(limb.direction(1, 0.15, 0.2), limb.direction(0, -limb.rng.random(), -1, 0.2))
    curl = limb.curl((28, 62), int(chance(limb.rng, pointing)))
    return Hand(control + limb.point((-0.1, -0.02), (-0.07, 0.08), (-0.04, 0.04)), turn, curl, limb.elbow(), 0.5)


def at_radio(limb: Limb) -> Hand:
    return _operating(limb, limb.layout.radio, pointing=0.4)


def at_screen(limb: Limb) -> Hand:
    return _operating(limb, limb.layout.screen, pointing=0.95)


def behind_seat(limb: Limb) -> Hand:
    grip = limb.point((-0.8, -0.25), (0.3, 0.65), (-0.02, 0.48))
    turn = basis(limb.direction(-1, 0.3, -0.2), limb.direction(0, -0.6, -1, 0.4))
    return Hand(grip, turn, limb.curl((10, 45)), limb.point((-0.4, 0.5), (0.5, 0.7), (-0.8, -0.6)), 0.9)
