"""Things a driver holds. Each is built around the grip: x along the fingers, y out of the palm."""

from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import LEFTWARD, basis, unit, vector
from dbm_training.simulator.graphics import colours
from dbm_training.simulator.graphics.mesh import Material, Mesh, merge
from dbm_training.simulator.graphics.shapes import BALL, BOX, CYLINDER, block, rod
from dbm_training.simulator.graphics.textures import Pattern

CUP_RIM = 0.075  # from the grip to where the lips touch


def thumbward(side: int) -> Array:
    return vector(0, 0, -side)


def phone(rng: Generator, side: int, *, at_ear: bool) -> Mesh:
    slant = rng.uniform(-0.1, 0.5) if at_ear else rng.uniform(0.2, 1.4)
    turn = basis(vector(1, 0 if at_ear else rng.uniform(0, 0.5), 0) + slant * thumbward(side), LEFTWARD)
    half_length, half_width = rng.uniform([0.058, 0.029], [0.08, 0.039])
    centre = turn @ vector(rng.uniform(0.02, 0.06), 0.006, 0)
    case = Material(pick(rng, [colours.BLACK, colours.WHITE, colours.any_colour(rng)], [6, 2, 2]), gloss=0.7)
    lit = not at_ear and chance(rng, 0.45)
    screen = Material(
        colours.hsv(rng.uniform(0.5, 0.7), rng.uniform(0, 0.4), 0.9) if lit else colours.BLACK,
        gloss=1.5,
        glow=rng.uniform(0.15, 1) if lit else 0,
        layer=Pattern.CONTROLS.any_layer(rng),
        pattern=0.5 * lit,
        pattern_scale=6,
    )
    return merge(
        [
            block(centre, (half_length, 0.006, half_width), case, BOX, turn),
            block(centre + 0.004 * turn[:, 1], (half_length * 0.88, 0.004, half_width * 0.88), screen, BOX, turn),
        ]
    )


def refreshment(rng: Generator, side: int) -> Mesh:
    """A cup, a can, a bottle or a snack, upright along the thumb."""
    up, kind = thumbward(side), pick(rng, ["cup", "can", "bottle", "snack"], [50, 15, 25, 10])
    centre, turn = vector(0, 0.012, 0), basis(vector(1, 0, 0), -side * LEFTWARD)
    label = Material(
        pick(rng, [colours.WHITE, colours.any_colour(rng), colours.WHITE * 0.55], [4, 4, 2]),
        gloss=0.7,
        layer=pick(rng, [Pattern.STRIPES, Pattern.PRINT]).any_layer(rng),
        pattern=rng.random() * chance(rng, 0.5),
        pattern_scale=2.5,
    )
    lid = Material(pick(rng, [colours.WHITE, colours.BLACK, colours.any_colour(rng)]), gloss=0.5)
    radius = rng.uniform(0.029, 0.039)
    if kind == "snack":
        bread = Material(colours.hsv(rng.uniform(0.03, 0.13), 0.55, rng.uniform(0.5, 0.9)), relief=1)
        return block(centre + 0.035 * up, (0.045, 0.025, 0.05), bread, BALL)
    if kind == "bottle":
        body = block(centre - 0.025 * up, (radius * 0.9, radius * 0.9, 0.09), label, (0.45, 1.0))
        return merge([body, rod(centre + 0.05 * up, centre + (CUP_RIM + 0.015) * up, 0.014, lid)])
    half_height, taper = rng.uniform(0.05, 0.08), rng.uniform(0.1, 0.25) if kind == "cup" else 0
    body = block(centre + (CUP_RIM - half_height) * up, (radius, radius, half_height), label, CYLINDER, turn, taper)
    rim = radius * (1 + taper)
    return merge([body, block(centre + CUP_RIM * up, (rim, rim, 0.005), lid, CYLINDER)])


def cigarette(start: Array, direction: Array) -> Mesh:
    """Thicker than a real one, which a small picture would lose."""
    step = unit(direction) * 0.1
    sections = (
        (0.0, 0.25, Material(vector(0.85, 0.58, 0.25))),
        (0.22, 0.95, Material(colours.WHITE * 1.15)),
        (0.92, 1.05, Material(vector(1, 0.35, 0.1), glow=1.5)),
    )
    return merge([rod(start + near * step, start + far * step, 0.0065, paper) for near, far, paper in sections])


def cosmetic(rng: Generator, side: int) -> Mesh:
    """A lipstick or a brush, between finger and thumb."""
    start = vector(0.02, 0.01, 0) + 0.025 * thumbward(side)
    material = Material(pick(rng, [colours.BLACK, colours.any_colour(rng) * 0.7]), gloss=0.7)
    return rod(start, start + vector(0.7, 0.7, 0) * rng.uniform(0.04, 0.08), rng.uniform(0.005, 0.01), material)
