"""The ways of doing each action, as a table, and drawing a pose from it."""

from dataclasses import dataclass, replace

from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.behaviour import hands, props
from dbm_training.simulator.behaviour.hands import Limb, Placement
from dbm_training.simulator.behaviour.pose import Pose
from dbm_training.simulator.behaviour.skeleton import Skeleton
from dbm_training.simulator.chance import Range, chance, pick, within
from dbm_training.simulator.geometry import LEFT, RIGHT, vector
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.vehicle.layout import Layout


@dataclass(frozen=True)
class Turn:
    """Ranges in degrees. Positive is to the left for yaw, down for pitch and to the right for roll."""

    yaw: Range
    pitch: Range
    roll: Range

    def mirrored(self) -> "Turn":
        return Turn((-self.yaw[1], -self.yaw[0]), self.pitch, (-self.roll[1], -self.roll[0]))

    def sample(self, rng: Generator) -> Array:
        return vector(within(rng, self.yaw), within(rng, self.pitch), within(rng, self.roll))


# Heads
ON_ROAD = Turn((-28, 21), (-19, 14), (-12, 12))
BUSY = Turn((-38, 24), (-19, 17), (-13, 13))
AT_PHONE = Turn((-36, 10), (2, 34), (-10, 12))
INTO_PHONE = Turn((-34, 22), (-17, 15), (-8, 24))
TIPPED_BACK = Turn((-24, 16), (-28, 4), (-10, 10))
AT_CONSOLE = Turn((-48, 6), (-12, 24), (-10, 14))
IN_MIRROR = Turn((-42, 25), (-27, 12), (-16, 18))
AT_PASSENGER = Turn((-98, -35), (-14, 16), (-16, 16))
DROOPING = Turn((-20, 20), (22, 48), (16, 36))
LOLLING = Turn((-25, 25), (-36, -16), (30, 46))
# Torsos
SEATED = Turn((-7, 7), (-3, 10), (-7, 7))
UPRIGHT = Turn((-8, 10), (2, 20), (-6, 9))
TO_CONSOLE = Turn((-4, 16), (2, 24), (-1, 14))
TO_PASSENGER = Turn((-20, 2), (-2, 10), (-6, 10))
TWISTED = Turn((-58, -12), (-2, 20), (3, 32))
SLUMPED = Turn((-7, 7), (2, 20), (0, 13))

CLOSED: Range = (0.95, 1.05)


@dataclass(frozen=True)
class Manner:
    """One way of doing an action. The defaults are attentive driving with both hands on the wheel."""

    weight: float = 1
    left: Placement = hands.on_wheel
    right: Placement = hands.on_wheel
    head: Turn = ON_ROAD
    torso: Turn = SEATED
    jaw: Range = (-0.05, 0.12)
    eyelids: Range = (-0.1, 0.25)
    smile: Range = (-0.1, 0.5)
    cigarette_in_mouth: bool = False
    visor_down: float = 0.07  # probability

    def mirrored(self, weight: float | None = None) -> "Manner":
        return replace(
            self,
            weight=self.weight if weight is None else weight,
            left=self.right,
            right=self.left,
            head=self.head.mirrored(),
            torso=self.torso.mirrored(),
        )


def _either_hand(name: str, *right_handed: Manner) -> dict[str, tuple[Manner, ...]]:
    return {f"{name}_right": right_handed, f"{name}_left": tuple(way.mirrored() for way in right_handed)}


def _mostly_both_hands(manner: Manner) -> tuple[Manner, ...]:
    return (
        replace(manner, weight=87),
        replace(manner, weight=7, left=hands.resting),
        replace(manner, weight=6, right=hands.resting),
    )


_ASLEEP = Manner(head=DROOPING, torso=SLUMPED, eyelids=CLOSED, jaw=(0, 0.25), smile=(0, 0))
_LOLLING = replace(_ASLEEP, head=LOLLING, torso=SEATED)
_YAWNING = Manner(head=Turn((-18, 18), (-30, -4), (-10, 10)), jaw=(0.9, 1.35), eyelids=(0.4, 1), smile=(0, 0))
_TALKING = Manner(head=AT_PASSENGER, torso=TO_PASSENGER, jaw=(0.15, 0.5), smile=(0.2, 1))
_GROOMING = Manner(head=IN_MIRROR, torso=Turn((-9, 9), (-2, 18), (-6, 10)), jaw=(0, 0.25), visor_down=0.5)

MANNERS: dict[str, tuple[Manner, ...]] = {
    "normal_driving": (*_mostly_both_hands(Manner()), Manner(14, torso=UPRIGHT)),
    "sleeping": (_ASLEEP, _ASLEEP.mirrored(), replace(_LOLLING, weight=0.3), _LOLLING.mirrored(0.3)),
    "yawning": (
        replace(_YAWNING, weight=7),
        replace(_YAWNING, weight=2, left=hands.covering_mouth),
        replace(_YAWNING, weight=1, right=hands.covering_mouth),
    ),
    **_either_hand("phone_call", Manner(right=hands.phoning, head=INTO_PHONE, jaw=(0, 0.3))),
    **_either_hand("texting", Manner(right=hands.texting, head=AT_PHONE), Manner(right=hands.texting, head=BUSY)),
    "hair_makeup": (
        replace(_GROOMING, weight=28, right=hands.in_hair),
        replace(_GROOMING, weight=36, right=hands.at_face),
        replace(_GROOMING, weight=16, right=hands.at_visor, visor_down=0.8),
        replace(_GROOMING, weight=10, left=hands.in_hair),
        replace(_GROOMING, weight=7, left=hands.at_face),
        replace(_GROOMING, weight=3, left=hands.at_visor, visor_down=0.8),
    ),
    "looking_left": _mostly_both_hands(Manner(head=Turn((52, 95), (-10, 12), (-8, 8)))),
    "looking_right": _mostly_both_hands(Manner(head=Turn((-88, -45), (-12, 12), (-8, 8)), jaw=(0, 0), smile=(0, 0.1))),
    "looking_up": _mostly_both_hands(Manner(head=Turn((-22, 15), (-56, -38), (-8, 8)))),
    "looking_down": _mostly_both_hands(Manner(head=Turn((-15, 15), (34, 54), (-6, 6)), eyelids=(0, 0.3))),
    **_either_hand("smoking", Manner(right=hands.puffing), Manner(right=hands.holding_cigarette)),
    "smoking_mouth": _mostly_both_hands(Manner(cigarette_in_mouth=True, jaw=(0, 0.05))),
    **_either_hand(
        "eating_drinking",
        Manner(5, right=hands.sipping, head=TIPPED_BACK, jaw=(0, 0.25)),
        Manner(5, right=hands.holding_drink, head=BUSY),
    ),
    "adjusting_radio": (Manner(right=hands.at_radio, head=AT_CONSOLE, torso=TO_CONSOLE),),
    "operating_gps": (Manner(right=hands.at_screen, head=Turn((-48, -12), (-8, 14), (-8, 12)), torso=TO_CONSOLE),),
    "reaching_behind": (
        Manner(7, right=hands.behind_seat, head=Turn((-135, -45), (-8, 30), (-12, 20)), torso=TWISTED),
        Manner(3, right=hands.behind_seat, head=Turn((-55, 5), (-15, 15), (-8, 22)), torso=TWISTED),
    ),
    "hands_off_wheel": (
        Manner(5, left=hands.on_lap, right=hands.on_lap),
        Manner(2, left=hands.resting, right=hands.resting),
        Manner(3, left=hands.raised, right=hands.raised),
    ),
    "talking_to_passenger": (
        replace(_TALKING, weight=50),
        replace(_TALKING, weight=28, right=hands.gesturing),
        replace(_TALKING, weight=22, right=hands.resting),
    ),
}

PASSENGER = Manner(left=hands.on_lap, right=hands.on_lap, head=Turn((-40, 50), (-10, 30), (-10, 10)))


def sample_pose(rng: Generator, action: str, body: Body, layout: Layout) -> Pose:
    manners = MANNERS[action]
    return adopt(rng, pick(rng, manners, [manner.weight for manner in manners]), body, layout)


def adopt(rng: Generator, manner: Manner, body: Body, layout: Layout) -> Pose:
    torso, head = manner.torso.sample(rng), manner.head.sample(rng)
    trunk = Skeleton(body, layout.recline, torso, head)
    droop = vector(1, rng.normal(0, 0.25), -rng.uniform(0.1, 0.6))
    return Pose(
        torso=torso,
        head=head,
        expression=vector(*(max(within(rng, span), 0) for span in (manner.jaw, manner.eyelids, manner.smile))),
        knees=rng.uniform([0.02, 0.06], [0.3, 0.28], (2, 2)),
        left=manner.left(Limb(rng, LEFT, body, layout, trunk)),
        right=manner.right(Limb(rng, RIGHT, body, layout, trunk)),
        mouth_prop=props.cigarette(vector(0, 0, 0), droop) if manner.cigarette_in_mouth else None,
        visor_down=chance(rng, manner.visor_down),
    )
