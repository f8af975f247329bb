"""The furniture of a cabin: seats, wheel, dashboard, console and clutter."""

from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import FORWARD, LEFT, LEFTWARD, RIGHT, UP, basis, rotation, vector
from dbm_training.simulator.graphics import colours
from dbm_training.simulator.graphics.mesh import Material, Mesh, merge
from dbm_training.simulator.graphics.shapes import BALL, BOX, CYLINDER, block, ring, rod
from dbm_training.simulator.graphics.textures import Pattern
from dbm_training.simulator.vehicle.layout import CENTRE_LINE, Layout

CHROME = Material(vector(0.6, 0.6, 0.62), gloss=1.5)


def moulded(rng: Generator, colour: Array, pattern: Pattern = Pattern.PANEL, scale: float = 1.6) -> Material:
    """Plastic or upholstery with seams or controls on it."""
    return Material(
        colour,
        gloss=rng.uniform(0.03, 0.4),
        layer=pattern.any_layer(rng),
        pattern=rng.uniform(0.4, 1),
        pattern_scale=scale * rng.uniform(0.7, 1.4),
        relief=rng.uniform(0.03, 0.25),
        relief_scale=rng.uniform(0.5, 1.5),
        shift=rng.random(),
    )


def furnish(rng: Generator, layout: Layout) -> list[Mesh]:
    upholstery, plastic = moulded(rng, colours.trim(rng)), colours.trim(rng) * rng.uniform(0.6, 1)
    seat = _seat(rng, layout, upholstery)
    return [
        *_steering_wheel(rng, layout, plastic),
        seat,
        *_console(rng, layout, plastic, upholstery),
        *_dashboard(rng, layout, plastic),
        seat.moved(vector(rng.uniform(-0.2, -0.1), 2 * CENTRE_LINE, 0)),
        *_rear_bench(upholstery),
        *_clutter(rng),
    ]


def sun_visor(layout: Layout, tilt: float, colour: Array) -> Mesh:
    return block(layout.visor, (0.01, 0.17, 0.075), Material(colour), BOX, rotation(LEFTWARD, tilt))


def _seat(rng: Generator, layout: Layout, upholstery: Material) -> Mesh:
    back, cushion = rotation(LEFTWARD, -layout.recline - rng.uniform(-2, 4)), rotation(LEFTWARD, -10)
    behind, height = -rng.uniform(0.135, 0.19), rng.uniform(0.66, 0.77)
    headrest = back @ vector(behind + rng.uniform(0.0, 0.07), 0, height)
    headrest_size = (rng.uniform(0.05, 0.075), 0.125, rng.uniform(0.08, 0.115))
    bolster = rng.uniform(0.07, 0.125)
    parts = [
        block(vector(0.12, 0, -0.16), (0.3, 0.26, 0.08), upholstery, turn=cushion),
        block(back @ vector(behind, 0, 0.24), (0.075, 0.25, 0.37), upholstery, turn=back),
        block(headrest, headrest_size, upholstery, turn=back @ rotation(LEFTWARD, rng.uniform(4, 20))),
    ]
    for side in (LEFT, RIGHT):
        post = back @ vector(behind, side * 0.06, 0.56)
        parts += [
            block(
                back @ vector(behind + 0.03, side * 0.23, 0.2),
                (bolster, 0.055, 0.35),
                upholstery,
                (0.7, 0.9),
                back,
            ),
            block(vector(0.1, side * 0.24, -0.12), (0.28, 0.055, 0.075), upholstery, (0.8, 0.7), cushion),
            rod(post, post + back @ UP * 0.14, 0.007, CHROME),
        ]
    return merge(parts)


def _steering_wheel(rng: Generator, layout: Layout, plastic: Array) -> list[Mesh]:
    centre, turn, column = layout.wheel, layout.wheel_turn, layout.wheel_turn @ FORWARD
    rim = Material(pick(rng, [plastic, colours.trim(rng) * 0.8]), gloss=rng.uniform(0.15, 0.9))
    buttons = moulded(rng, pick(rng, [rim.colour, CHROME.colour], [3, 1]), Pattern.CONTROLS, 4)
    hub = centre + 0.025 * column
    parts = [
        ring(centre, turn, layout.wheel_radius, rng.uniform(0.016, 0.023), rim),
        block(hub, (0.04, rng.uniform(0.06, 0.09), rng.uniform(0.06, 0.08)), rim, (0.7, 0.7), turn),
        block(hub - 0.04 * column, (0.004, 0.022, 0.016), CHROME, BALL, turn),
        block(centre + 0.18 * column, (0.13, 0.06, 0.065), moulded(rng, plastic), turn=turn),
        rod(centre + 0.1 * column, centre + turn @ vector(0.08, -0.19, 0.03), 0.011, rim),
    ]
    steering, lower = rng.normal(0, 12), rng.uniform(140, 180)
    for angle in (90, -90, lower, -lower):
        spoke = layout.wheel_spoke(angle + steering)
        size = (layout.wheel_radius * 0.5, 0.012, rng.uniform(0.016, 0.035))
        parts.append(block(centre + 0.012 * column + spoke * size[0], size, buttons, BOX, basis(spoke, column)))
    if chance(rng, 0.5):
        keys = centre + turn @ vector(0.14, -0.085, -0.05)
        parts.append(rod(keys, keys - UP * rng.uniform(0.04, 0.1), 0.012, pick(rng, [CHROME, buttons])))
    return parts


def _dashboard(rng: Generator, layout: Layout, plastic: Array) -> list[Mesh]:
    face, level = layout.dashboard, layout.wheel[2]
    display = Material(
        colours.BLACK,
        glow=rng.uniform(0.05, 0.8),
        layer=pick(rng, [Pattern.CONTROLS, Pattern.PRINT]).any_layer(rng),
        pattern=rng.uniform(0.3, 1),
        pattern_scale=5,
    )
    stack = moulded(rng, pick(rng, [plastic, colours.trim(rng)]), Pattern.CONTROLS, 3.5)
    vent = vector(face, rng.uniform(-0.3, -0.22), level + 0.01)
    parts = [
        block(vector(face - 0.045, 0, level + 0.06), (0.008, 0.14, 0.05), display),
        block(vector(face + 0.1, 0, level + 0.06), (0.15, 0.19, rng.uniform(0.07, 0.1)), moulded(rng, plastic)),
        ring(vent, layout.wheel_turn, rng.uniform(0.03, 0.05), 0.005, CHROME),
        block(
            vector(face + 0.03, CENTRE_LINE, level - 0.22),
            (0.09, 0.15, 0.27),
            stack,
            BOX,
            rotation(LEFTWARD, 14),
        ),
        block(
            vector(face + 0.3, CENTRE_LINE, level - 0.1),
            (0.31, 0.88, 0.19),
            moulded(rng, plastic),
            (0.5, 0.2),
        ),
        block(vector(face + 0.33, CENTRE_LINE, -0.05), (0.22, 0.88, 0.35), moulded(rng, plastic * 0.6), BOX),
    ]
    if chance(rng, 0.4):
        parts.append(block(layout.screen + vector(0.06, 0, -0.04), (0.01, 0.09, 0.055), display, BOX))
    return parts


def _console(rng: Generator, layout: Layout, plastic: Array, upholstery: Material) -> list[Mesh]:
    top = rng.uniform(-0.12, 0.02)
    parts = [
        block(
            vector(0.1, CENTRE_LINE - 0.02, top - 0.12),
            (0.6, 0.11, 0.12),
            moulded(rng, plastic, scale=3),
            BOX,
        )
    ]
    if chance(rng, 0.4):
        armrest = vector(-0.05, -0.3, rng.uniform(0.05, 0.13))
        parts.append(block(armrest, (0.19, 0.035, 0.032), upholstery, turn=rotation(LEFTWARD, rng.normal(-2, 6))))
    knob = moulded(rng, colours.trim(rng))
    parts.append(rod(layout.gear_lever - 0.2 * UP, layout.gear_lever, 0.012, knob))
    parts.append(block(layout.gear_lever, (0.03, 0.026, 0.03), knob, BALL))
    if chance(rng, 0.3):  # a cup in its holder is not drinking
        cup = Material(pick(rng, [colours.WHITE, colours.any_colour(rng)]))
        parts.append(block(vector(rng.uniform(0.05, 0.35), -0.43, top + 0.03), (0.036, 0.036, 0.06), cup, CYLINDER))
    return parts


def _rear_bench(upholstery: Material) -> list[Mesh]:
    back = rotation(LEFTWARD, -18)
    return [
        block(vector(-0.85, CENTRE_LINE, -0.16), (0.28, 0.72, 0.1), upholstery, (0.5, 0.3)),
        block(vector(-1.2, CENTRE_LINE, 0.2), (0.09, 0.72, 0.36), upholstery, (0.4, 0.3), back),
        *(block(vector(-1.3, y, 0.62), (0.05, 0.11, 0.08), upholstery) for y in (0, 2 * CENTRE_LINE)),
    ]


def _clutter(rng: Generator) -> list[Mesh]:
    """Bags, coats and papers behind the driver."""
    parts = []
    for _ in range(rng.integers(0, 4)):
        spot = rng.uniform([-0.95, -0.5, -0.1], [-0.5, 0.3, 0.2])
        material = Material(pick(rng, [colours.fabric(rng), colours.skin(rng) * 0.7]), relief=0.6)
        parts.append(rod(spot, spot + rng.normal(0, 0.16, 3), rng.uniform(0.03, 0.09), material, (0.7, 0.7)))
    return parts
