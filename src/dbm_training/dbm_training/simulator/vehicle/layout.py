"""Where things are in one cabin, with the seat adjusted to its driver."""

from __future__ import annotations

import math
from dataclasses import dataclass

from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import within
from dbm_training.simulator.geometry import LEFTWARD, rotation, vector
from dbm_training.simulator.human.body import Body

CENTRE_LINE = -0.39  # y of the middle of the car


@dataclass(frozen=True)
class Layout:
    recline: float  # of the seat back, in degrees
    head: Array  # between the ears of a driver who leans back
    wheel: Array
    wheel_turn: Array  # its x axis runs down the column
    wheel_radius: float
    dashboard: float  # x of its face
    door: float  # y of the driver's door
    sill: float  # z of the windows' lower edge
    roof: float
    radio: Array
    screen: Array
    gear_lever: Array
    visor: Array

    @classmethod
    def sample(cls, rng: Generator, body: Body) -> Layout:
        recline = within(rng, (8, 29))
        leaning = rotation(LEFTWARD, -recline)
        shoulder = leaning @ body.joints["upperarm01.L"]
        head = leaning @ body.joints["neck01"] + vector(0.04, 0, 0.13)
        reach = body.arm_length * within(rng, (0.84, 1.2)) + 0.06
        wheel = vector(max(shoulder[0] + reach, 0.34 + 2 * body.girth), rng.normal(0, 0.012), within(rng, (0.32, 0.47)))
        dashboard = wheel[0] + rng.uniform(0.15, 0.26)
        roof = max(rng.uniform(0.88, 1.02), head[2] + 0.2)
        return cls(
            recline=recline,
            head=head,
            wheel=wheel,
            wheel_turn=rotation(LEFTWARD, rng.uniform(14, 32)),
            wheel_radius=rng.uniform(0.168, 0.192),
            dashboard=dashboard,
            door=rng.uniform(0.36, 0.44),
            sill=rng.uniform(0.36, 0.51),
            roof=roof,
            radio=vector(dashboard - 0.07, CENTRE_LINE + 0.03, wheel[2] - rng.uniform(0.07, 0.22)),
            screen=vector(dashboard - 0.04, CENTRE_LINE + 0.03, wheel[2] + rng.uniform(0.09, 0.17)),
            gear_lever=vector(wheel[0] - rng.uniform(0.02, 0.18), CENTRE_LINE + 0.03, rng.uniform(0.0, 0.1)),
            visor=vector(head[0] + rng.uniform(0.38, 0.5), 0, roof - 0.1),
        )

    def wheel_spoke(self, degrees: float) -> Array:
        """The direction from the hub to the rim: 0 is up and 90 is the driver's left."""
        angle = math.radians(degrees)
        spoke: Array = self.wheel_turn @ vector(0, math.sin(angle), math.cos(angle))
        return spoke
