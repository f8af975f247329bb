"""The light in the cabin."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance
from dbm_training.simulator.geometry import unit_rows


@dataclass(frozen=True)
class Lighting:
    """The fields are the fragment shader's uniforms of the same names."""

    infrared: bool
    ambient: Array
    light_directions: Array
    light_colours: Array
    falloff: Array
    sun_patch: Array

    @classmethod
    def sample(cls, rng: Generator, *, night: bool) -> Lighting:
        near_window = rng.uniform([-0.1, 0.4, 0.1], [1.0, 1.0, 0.9])
        far_window = rng.uniform([0.1, -1.0, -0.05], [1.0, -0.15, 0.7])
        sun = rng.uniform([0.0, -1.0, 0.4], [1.0, 1.0, 1.0])
        strengths = rng.uniform([0.5, 0.25, 0.6], [2.0, 1.3, 3.0]) * [1, 1, chance(rng, 0.22)]
        return cls(
            infrared=night,
            ambient=rng.uniform(0.04, 0.3) * rng.lognormal(0, 0.08, 3),
            light_directions=unit_rows(np.array([near_window, far_window, sun])),
            light_colours=strengths[:, None] * rng.lognormal(0, 0.07, (3, 3)),
            falloff=rng.uniform([0.2, -0.7, 0.0], [2.4, 0.7, 2.6]),
            sun_patch=np.append(rng.normal(0, 0.9, 3), rng.random()),
        )
