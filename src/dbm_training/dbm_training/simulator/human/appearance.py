"""Dresses a body: skin, clothes, hair and accessories."""

from numpy.random import Generator

from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import LEFT, NO_ROTATION, RIGHT, UP, basis, rotation, unit, vector
from dbm_training.simulator.graphics import colours, shapes
from dbm_training.simulator.graphics.mesh import Material, merge
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.human.clothes import Outfit
from dbm_training.simulator.human.hair import grow_hair
from dbm_training.simulator.human.layers import Layer, pinned, stack
from dbm_training.simulator.human.skin import bare_skin


def dress(rng: Generator, body: Body) -> Layer:
    outfit = Outfit(rng, body, belted=chance(rng, 0.85))
    hair_colour = colours.hair(rng)
    layers = [*grow_hair(rng, body, hair_colour), *outfit.layers]
    layers.append(bare_skin(rng, body, outfit.coverage, hair_colour))
    for accessory, share in ((_glasses, 0.4), (_cap, 0.08), (_watch, 0.35), (_badge, 0.15)):
        if chance(rng, share):
            layers.append(accessory(rng, body))
    return stack(layers)


def _glasses(rng: Generator, body: Body) -> Layer:
    material = Material(colours.BLACK if chance(rng, 0.7) else colours.any_colour(rng) * 0.6, gloss=0.7)
    tinted, thickness = chance(rng, 0.45), rng.uniform(0.0012, 0.0038)
    parts = []
    for side in (LEFT, RIGHT):
        lens = body.eyes + vector(0.027, side * 0.033, 0)
        hinge, ear = body.eyes + vector(0.02, side * 0.066, 0.008), body.left_ear * (1, side, 1) + 0.02 * UP
        parts.append(shapes.rod(hinge, ear, thickness, material))
        if tinted:
            parts.append(shapes.block(lens, (0.005, 0.032, 0.021), material, turn=rotation(UP, side * 14)))
        else:
            parts.append(shapes.ring(lens, NO_ROTATION, 0.024, thickness * 0.7, material))
    return pinned(merge(parts), body.crown)


def _cap(rng: Generator, body: Body) -> Layer:
    material = Material(colours.fabric(rng), relief=0.4)
    parts = [shapes.block(body.eyes + vector(-0.07, 0, 0.08), (0.128, 0.108, 0.075), material, (0.7, 0.9))]
    if chance(rng, 0.7):
        parts.append(shapes.block(body.eyes + vector(0.05, 0, 0.05), (0.07, 0.075, 0.006), material, shapes.BALL))
    return pinned(merge(parts), body.crown)


def _watch(rng: Generator, body: Body) -> Layer:
    suffix = pick(rng, "LR")
    wrist = body.joints[f"wrist.{suffix}"]
    forearm = unit(wrist - body.joints[f"lowerarm01.{suffix}"])
    centre = wrist - 0.03 * forearm
    material = Material(colours.BLACK if chance(rng, 0.6) else colours.any_colour(rng), gloss=0.6)
    strap = shapes.ring(centre, basis(forearm, UP), 0.023, rng.uniform(0.006, 0.012), material)
    return pinned(strap, body.nearest_vertices(centre[None], body.template.arms > 0.5)[0])


def _badge(rng: Generator, body: Body) -> Layer:
    """A card or a logo: a small rectangle on the body that is not a phone."""
    spot = vector(0.25, rng.uniform(-0.16, 0.1), rng.uniform(0.05, 0.38))
    anchor = body.nearest_vertices(spot[None], body.template.arms < 0.1)[0]
    material = Material(colours.WHITE if chance(rng, 0.6) else colours.any_colour(rng))
    centre = body.positions[anchor] + 0.025 * body.normals[anchor]
    card = shapes.block(centre, (0.003, 0.025, 0.036), material, shapes.BOX, basis(body.normals[anchor], UP))
    return pinned(card, anchor)
