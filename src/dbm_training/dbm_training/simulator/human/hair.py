"""Hair: a thickened scalp, and for some a curtain of long hair or a bun."""

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import smoothstep, unit_rows, vector
from dbm_training.simulator.graphics import shapes
from dbm_training.simulator.graphics.mesh import Material, Mesh
from dbm_training.simulator.graphics.textures import Pattern
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.human.layers import Layer, cut, pinned

_STYLES = ("bald", "short", "tied", "loose")
_WOMEN, _MEN = (0, 16, 22, 62), (7, 85, 3, 5)


def grow_hair(rng: Generator, body: Body, colour: Array) -> list[Layer]:
    style = pick(rng, _STYLES, _WOMEN if body.female else _MEN)
    if style == "bald":
        return []
    material = Material(
        colour * 1.15,
        gloss=rng.uniform(0.03, 0.2),
        layer=Pattern.STRANDS.any_layer(rng),
        pattern=rng.uniform(0.5, 0.9),
        pattern_scale=rng.uniform(2, 4),
        relief=rng.uniform(0.5, 1.4),
        relief_scale=rng.uniform(2, 7),
    )
    layers = [_scalp(rng, body, material)]
    if style == "loose":
        layers.append(_curtain(rng, body, material))
    elif style == "tied":
        drop = rng.uniform(0.04, 0.12)
        centre = body.eyes + vector(-0.195, 0, rng.uniform(0.02, 0.12) - drop)
        layers.append(pinned(shapes.block(centre, (0.04, 0.04, drop), material, shapes.BALL), body.crown))
    return layers


def _scalp(rng: Generator, body: Body, material: Material) -> Layer:
    template = body.template
    ahead, aside, above = (body.positions - body.eyes).T
    nape, sideburn, temple, fringe = rng.uniform([-0.1, -0.03, 0.03, 0.03], [-0.06, 0.015, 0.06, 0.075])
    hairline = np.interp(
        ahead, [-0.15, -0.1, -0.06, -0.04, -0.02, 0.015], [nape, -0.03, sideburn, 0.02, temple, fringe]
    )
    inside = above - hairline - 0.1 * template.ears - (template.head + template.neck < 0.5)
    volume = rng.uniform(0.012, 0.036) if chance(rng, 0.7) else rng.uniform(0.003, 0.012)
    tufts = 1 + rng.normal(0, rng.uniform(0.05, 0.25), len(inside))
    thickness = 0.003 + volume * tufts * smoothstep(-0.015, 0.035, inside) * (
        0.5 + 0.5 * smoothstep(-0.03, 0.08, above)
    )
    uv = np.column_stack([0.1 * np.arctan2(np.abs(aside), above + 0.06) + 0.3 * ahead, ahead + above])
    return cut(body, body.positions + body.normals * thickness[:, None], inside, uv, material)


def _curtain(rng: Generator, body: Body, material: Material) -> Layer:
    rows, columns = 9, 21
    parting, drop, flare = rng.uniform([50, 0.08, 0.9], [100, 0.36, 1.4])
    heights = np.r_[0.128, 0.115, 0.085, 0.04, np.linspace(-0.01, -drop, rows - 4)]
    radii = np.r_[0.05, 0.5, 0.85, 1.02, np.linspace(1.08, flare, rows - 4)] * rng.uniform(0.98, 1.14)
    bearings = np.radians(np.linspace(parting, 360 - parting, columns))
    locks = radii[:, None] * (rng.normal(1, 0.03, columns) + rng.normal(0, 0.02, (rows, columns)))
    ragged = heights[:, None] + rng.normal(0, 0.02, columns) * np.linspace(0, 1, rows)[:, None] ** 3
    offsets = np.stack([0.108 * locks * np.cos(bearings), 0.088 * locks * np.sin(bearings), ragged], axis=-1)
    offsets = offsets.reshape(-1, 3)
    centre = body.eyes + vector(-0.07, 0, 0)
    normals = unit_rows(np.column_stack([offsets[:, :2], np.maximum(offsets[:, 2], 0.01)]))
    uv = np.column_stack([np.tile(bearings, rows) * 0.1, offsets[:, 2]])
    faces = shapes.grid_faces(rows, columns)
    mesh = Mesh.build(centre + offsets, normals, uv, np.r_[faces, faces[:, ::-1]], material)
    # Each row follows the back at its height, so the ends stay on the shoulders when the head turns.
    spine = centre + np.column_stack([np.full(rows, -0.12), np.zeros(rows), heights + 0.03])
    return Layer(mesh, body.nearest_vertices(spine, np.abs(body.positions[:, 1]) < 0.03).repeat(columns))
