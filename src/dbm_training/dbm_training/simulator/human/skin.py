"""Bare skin, with a face painted on it."""

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance
from dbm_training.simulator.geometry import mix, smoothstep, unit_rows, vector
from dbm_training.simulator.graphics import colours
from dbm_training.simulator.graphics.mesh import Material
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.human.layers import Layer, cut

_UNDER_HEMS = 0.035  # metres of skin kept under cloth, where a gaping sleeve shows it


def bare_skin(rng: Generator, body: Body, coverage: Array, hair_colour: Array) -> Layer:
    material = Material(
        _complexion(rng, body, hair_colour),
        gloss=rng.uniform(0.05, 0.35),
        relief=rng.uniform(0.08, 0.28),
        relief_scale=rng.uniform(1.5, 4),
        shift=rng.random(),
    )
    x, y, z = body.positions.T
    # Sunk where it is covered, so that it never pokes through.
    surface = body.positions - body.normals * 0.006 * smoothstep(0, _UNDER_HEMS, coverage)[:, None]
    return cut(body, surface, _UNDER_HEMS - coverage, np.column_stack([x + y, z]), material)


def _complexion(rng: Generator, body: Body, hair_colour: Array) -> Array:
    template, tone = body.template, colours.skin(rng) * rng.uniform(0.78, 1)
    ahead, aside, above = (body.positions - body.eyes).T
    aside, face = np.abs(aside), template.head * (ahead > -0.03)
    hollows = ((template.neighbour_mean @ body.positions - body.positions) * body.normals).sum(axis=1)
    flush = smoothstep(0, 2, np.sin(body.positions @ rng.normal(0, 25, (3, 3))).sum(axis=1))
    brows = face * np.exp(-(((above - 0.02) / 0.008) ** 2)) * (aside > 0.008) * (aside < 0.058)
    jaw = template.head * smoothstep(0.035, 0.06, -above - 0.25 * np.maximum(0.05 - aside, 0)) * (ahead > -0.075)
    bearded = not body.female and chance(rng, 0.4)

    eye_centres = body.eyes + np.outer(np.sign(body.positions[:, 1]), vector(0, 1, 0)) * np.mean(
        aside[template.eyeballs > 0.5]
    )
    iris = smoothstep(0.62, 0.82, unit_rows(body.positions - eye_centres)[:, 0])
    paints = (
        (flush * rng.uniform(0.1, 0.6), tone * vector(0.95, 0.84, 0.82)),
        (smoothstep(0, 0.003, hollows) * 0.5, tone * vector(0.6, 0.5, 0.47)),
        (jaw * bearded * rng.uniform(0.25, 0.95), hair_colour * 0.8),
        (template.lips * rng.uniform(0.4, 1), tone * vector(0.82, 0.55, 0.56)),
        (template.eyelids * rng.uniform(0.3, 0.8), tone * 0.45),
        (brows * rng.uniform(0.6, 1), hair_colour * 0.6),
        (template.inside_mouth, vector(0.16, 0.05, 0.05)),
        (template.tongue, vector(0.3, 0.11, 0.11)),
        (template.eyeballs, vector(0.62, 0.6, 0.58)),
        (template.eyeballs * iris, colours.BLACK),
    )
    colour = np.tile(tone, (len(ahead), 1))
    for coverage, paint in paints:
        colour = mix(colour, paint, coverage[:, None])
    return colour
