"""The body of the car as seen from inside, and the world through its windows."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import FORWARD, LEFT, LEFTWARD, RIGHT, UP, mix, rotation, vector
from dbm_training.simulator.graphics import colours
from dbm_training.simulator.graphics.mesh import Material, Mesh
from dbm_training.simulator.graphics.shapes import block, sheet, tube, wall
from dbm_training.simulator.graphics.textures import Pattern
from dbm_training.simulator.vehicle.interior import CHROME, moulded
from dbm_training.simulator.vehicle.layout import CENTRE_LINE, Layout

_FLOOR, _TAIL = -0.36, -1.7
_TUMBLEHOME = 0.18  # how far the glass leans inward for each metre of height


def enclose(rng: Generator, layout: Layout, *, night: bool) -> list[Mesh]:
    door = moulded(rng, colours.trim(rng))
    lining = replace(moulded(rng, pick(rng, [door.colour, colours.trim(rng) * 1.3])), pattern=0.2)
    pillar = layout.head[0] - rng.uniform(-0.03, 0.24)
    windows = _windows(rng, layout, pillar)
    width = vector(0, 2 * (CENTRE_LINE - layout.door), 0)
    tail, roof = vector(_TAIL, layout.door, _FLOOR), vector(_TAIL, layout.door, layout.roof)

    parts = _door_fittings(rng, layout, door)
    for side in (LEFT, RIGHT):
        parts += _side(rng, layout, side, windows, door, lining)
    parts += [
        wall(roof, FORWARD * (windows[0][1][2, 0] - _TAIL), width, -UP, lining),
        wall(tail, 3.2 * FORWARD, width, UP, moulded(rng, door.colour * 0.5)),
        wall(tail, UP * (layout.sill + 0.08 - _FLOOR), width, FORWARD, door),
        wall(roof, -0.14 * UP, width, FORWARD, lining),
    ]
    return parts + _outdoors(rng, layout, pillar, night=night)


def _windows(rng: Generator, layout: Layout, pillar: float) -> list[tuple[Array, Array]]:
    """For each side window, the (x, z) corners of its glass and of the panel around it."""
    sill, roof, top = layout.sill, layout.roof, layout.roof - rng.uniform(0.04, 0.13)
    nose, brow = layout.dashboard + rng.uniform(0.08, 0.3), layout.head[0] + rng.uniform(0.36, 0.58)
    half, lean, post = rng.uniform([0.04, 0.02, 0.09], [0.1, 0.1, 0.2])
    front = [(pillar + half, sill), (nose, sill), (brow, top), (pillar + half - lean, top)]
    front_panel = [
        (pillar, sill - 0.04),
        (nose + post * 1.5, sill - 0.04),
        (brow + post * 0.4, roof),
        (pillar - lean, roof),
    ]
    rear = [(-1.3, sill + 0.03), (pillar - half, sill), (pillar - half - lean, top), (-1.1, top)]
    rear_panel = [(_TAIL, sill - 0.04), front_panel[0], front_panel[3], (_TAIL, roof)]
    return [(np.array(front), np.array(front_panel)), (np.array(rear), np.array(rear_panel))]


def _rounded(corners: Array, radius: float) -> Array:
    """A closed outline with four points for each corner."""
    before, after = (mix(corners, np.roll(corners, step, axis=0), radius) for step in (1, -1))
    arcs = [mix(mix(before, corners, t), mix(corners, after, t), t) for t in np.linspace(0, 1, 4).tolist()]
    outline = np.stack(arcs, axis=1).reshape(-1, 2)
    return np.vstack([outline, outline[:1]])


def _side(
    rng: Generator,
    layout: Layout,
    side: int,
    windows: list[tuple[Array, Array]],
    door: Material,
    lining: Material,
) -> list[Mesh]:
    inward, half_width = -side * LEFTWARD, layout.door - CENTRE_LINE

    def on_wall(outline: Array) -> Array:
        x, z = outline.T
        return np.column_stack([x, CENTRE_LINE + side * (half_width - _TUMBLEHOME * (z - layout.sill)), z])

    seal, radius = Material(pick(rng, [colours.BLACK, lining.colour]), gloss=0.3), rng.uniform(0.08, 0.35)
    parts = []
    for glass, panel in windows:
        outline = on_wall(_rounded(glass, radius))
        parts.append(tube(outline, rng.uniform(0.01, 0.024), LEFTWARD, seal))
        parts.append(sheet(outline, on_wall(_rounded(panel, 0)), inward, lining))
    corner = vector(_TAIL, CENTRE_LINE + side * half_width, _FLOOR)
    return [*parts, wall(corner, 3.2 * FORWARD, UP * (layout.sill - 0.02 - _FLOOR), inward, door)]


def _door_fittings(rng: Generator, layout: Layout, door: Material) -> list[Mesh]:
    y, sill = layout.door, layout.sill
    insert, slope = moulded(rng, colours.trim(rng)), rotation(LEFTWARD, rng.normal(-4, 5))
    return [
        block(
            vector(0.25, y - 0.02, sill - rng.uniform(0.22, 0.3)),
            (rng.uniform(0.2, 0.4), 0.06, 0.035),
            insert,
            turn=slope,
        ),
        block(vector(rng.uniform(0.35, 0.6), y - 0.02, sill - 0.12), (0.05, 0.015, 0.016), CHROME),
        block(vector(0.3, y, sill - 0.06), (0.6, 0.03, rng.uniform(0.03, 0.06)), pick(rng, [door, insert])),
        block(vector(layout.dashboard + rng.uniform(0, 0.2), y + 0.15, sill + 0.07), (0.03, 0.09, 0.06), insert),
    ]


def _outdoors(rng: Generator, layout: Layout, pillar: float, *, night: bool) -> list[Mesh]:
    # Exposed for the cabin, daylight mostly burns out.
    daylight = rng.uniform(1.5, 5.0) if chance(rng, 0.85) else rng.uniform(0.15, 1.0)
    scenery = Material(
        colours.hsv(rng.uniform(0.35, 0.62), rng.uniform(0, 0.3), 1),
        glow=rng.uniform(0.002, 0.05) if night else daylight,
        layer=Pattern.OUTDOORS.any_layer(rng),
        pattern=rng.uniform(0.3, 0.95),
        pattern_scale=rng.uniform(0.08, 0.3),
        shift=rng.random(),
    )
    parts = []
    if chance(rng, 0.5):
        tinted = replace(scenery, glow=scenery.glow * rng.uniform(0.01, 0.1), pattern_scale=1)
        corner = vector(_TAIL, layout.door + 0.03, layout.sill - 0.1)
        parts.append(wall(corner, FORWARD * (pillar - 0.03 - _TAIL), 0.7 * UP, -LEFTWARD, tinted))
    for outward, along in (
        (LEFTWARD, FORWARD),
        (-LEFTWARD, FORWARD),
        (FORWARD, LEFTWARD),
        (-FORWARD, LEFTWARD),
    ):
        parts.append(wall(3 * (outward - along) - 4 * UP, 6 * along, 9 * UP, -outward, scenery))
    return parts
