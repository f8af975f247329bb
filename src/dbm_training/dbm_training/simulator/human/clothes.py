"""Clothes: loosened copies of the body's surface, cut at the neck, the sleeves and the hems."""

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import FORWARD, UP, basis, mix, smoothstep, vector
from dbm_training.simulator.graphics import colours, shapes
from dbm_training.simulator.graphics.mesh import Material
from dbm_training.simulator.graphics.textures import Pattern
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.human.layers import Layer, cut, pinned

# As shares of the arm's length: none, short, rolled up, long.
_SLEEVES = ((0.02, 0.1), (0.2, 0.48), (0.55, 0.8), (0.88, 1.0))
_SLEEVE_SHARES = (5, 39, 18, 38)


class Outfit:
    def __init__(self, rng: Generator, body: Body, *, belted: bool) -> None:
        self._rng, self._body = rng, body
        self._uv = self._weave_coordinates()
        self._draped = body.positions
        for _ in range(5):  # cloth spans the hollows between muscles
            self._draped = mix(self._draped, body.template.neighbour_mean @ self._draped, 0.7)
        self._draped += body.normals * self._lost_volume()[:, None]

        self.layers: list[Layer] = []
        top_surface, top = self._add_top()
        # How far each body vertex lies under cloth, in metres; negative on bare skin.
        self.coverage: Array = np.maximum(top, self._add_trousers())
        if belted:
            self._add_seat_belt(top_surface)

    def _weave_coordinates(self) -> Array:
        body = self._body
        x, y, z = body.positions.T
        trunk = np.column_stack([np.abs(y) - x, z])
        around_arm = 0.05 * np.arccos(np.clip(body.normals[:, 0], -1, 1))
        arm = np.column_stack([0.1 + around_arm, body.joints["upperarm01.L"][2] - body.along_arm])
        return mix(trunk, arm, body.template.arms[:, None])

    def _lost_volume(self) -> Array:
        """How far smoothing sank each neighbourhood, which thins limbs most."""
        sunk = ((self._body.positions - self._draped) * self._body.normals).sum(axis=1)
        return np.asarray(self._body.template.neighbour_mean @ np.maximum(sunk, 0))

    def _loosened(self, ease: float) -> Array:
        rng, body = self._rng, self._body
        ripples = np.sin(body.positions @ rng.normal(0, 38, (3, 4)) + rng.uniform(0, 6, 4)).sum(axis=1)
        snug = 1 - 0.6 * np.maximum(body.template.neck, smoothstep(0.75, 1, body.along_arm / body.arm_length))
        snug *= 1 - 0.7 * smoothstep(0.2, 0.8, body.normals[:, 2])  # cloth lies close on the shoulders
        return np.asarray(self._draped + body.normals * (0.003 + ease * snug * (1 + 0.17 * ripples))[:, None])

    def _cloth(self, colour: Array, patterned: float) -> Material:
        rng = self._rng
        return Material(
            colour,
            gloss=rng.uniform(0, 0.06),
            layer=pick(rng, [Pattern.STRIPES, Pattern.PRINT]).any_layer(rng),
            pattern=rng.uniform(0.5, 1) if chance(rng, patterned) else 0,
            pattern_scale=rng.uniform(2, 5),
            relief=rng.uniform(0.4, 1.5),
            relief_scale=rng.uniform(1.0, 2.2),
            shift=rng.random(),
        )

    def _add_top(self) -> tuple[Array, Array]:
        rng, body, template = self._rng, self._body, self._body.template
        neck = body.joints["neck01"]
        ahead, aside, above = (body.positions - neck).T
        plunge = rng.uniform(0.3, 1.4 if body.female else 0.8) * np.exp(-((aside / 0.075) ** 2))
        neckline = rng.uniform(0.0, 0.03) - plunge * np.maximum(ahead, 0) - above - 0.3 * template.head
        neckline += 1.5 * np.maximum(np.abs(aside) - 0.07 - body.girth, 0)
        sleeve = rng.uniform(*pick(rng, _SLEEVES, _SLEEVE_SHARES)) * body.arm_length - body.along_arm
        hem = body.positions[:, 2] - rng.uniform(-0.02, 0.09) + template.arms
        inside = np.minimum.reduce([neckline, sleeve, hem])

        surface = self._loosened(rng.uniform(0.003, 0.016))
        cloth = self._cloth(colours.fabric(rng), patterned=0.36)
        outer = inside
        if chance(rng, 0.25):  # an open jacket over a shirt
            opening = np.minimum(rng.uniform(0.03, 0.09) - np.abs(aside), ahead + 0.02)
            shirt = self._cloth(colours.fabric(rng), patterned=0.3)
            under = surface - 0.004 * body.normals
            self.layers.append(cut(body, under, np.minimum(inside, opening + 0.03), self._uv, shirt))
            outer = np.minimum(inside, -opening)
        self.layers.append(cut(body, surface, outer, self._uv, cloth))
        if chance(rng, 0.42):
            self._add_collar(cloth)
        return surface, inside

    def _add_collar(self, cloth: Material) -> None:
        rng, body = self._rng, self._body
        scarf = chance(rng, 0.22)
        material = self._cloth(colours.fabric(rng), patterned=0.5) if scarf else cloth
        thickness = rng.uniform(0.02, 0.035) if scarf else rng.uniform(0.01, 0.018)
        centre = body.joints["neck01"] + vector(0.02, 0, 0)
        tilt = basis(vector(rng.uniform(0.4, 0.7), 0, 1), FORWARD)
        collar = shapes.ring(centre, tilt, 0.06 + thickness / 2 + body.girth / 2, thickness, material)
        anchor = body.nearest_vertices((centre - 0.07 * UP)[None], body.template.neck < 0.1)[0]
        self.layers.append(pinned(collar, anchor))

    def _add_trousers(self) -> Array:
        rng, body = self._rng, self._body
        height = body.positions[:, 2]
        cuff = -rng.uniform(0.22, 0.42) if chance(rng, 0.14) else -2
        inside = np.minimum(0.11 - height, height - cuff) - body.template.arms
        surface = self._loosened(rng.uniform(0.003, 0.014))
        surface -= body.normals * 0.008 * smoothstep(-0.06, 0.02, height)[:, None]  # tucked under the top
        self.layers.append(cut(body, surface, inside, self._uv, self._cloth(colours.trousers(rng), 0.05)))
        return np.asarray(inside)

    def _add_seat_belt(self, surface: Array) -> None:
        rng, body = self._rng, self._body
        trunk = np.flatnonzero((body.template.arms < 0.4) & (body.template.head < 0.1))
        shoulder = vector(rng.uniform(0.085, 0.13), body.joints["neck01"][2] - 0.025)
        course = np.linspace(shoulder, vector(-0.16 - body.girth, 0.07), 12)
        # At each step across the chest, the belt rests on the foremost vertex near its course.
        offsets = np.linalg.norm(surface[trunk, 1:] - course[:, None], axis=2)
        anchors = trunk[(surface[trunk, 0] - 10 * np.maximum(offsets - 0.028, 0)).argmax(axis=1)]
        path = np.column_stack([surface[anchors, 0] + 0.011, course])
        path[0] += vector(-0.06, 0, 0.035)
        half_width = vector(0.012, 0.019, -0.014)
        webbing = Material(colours.WHITE * rng.uniform(0.1, 0.75), gloss=0.2)
        belt = shapes.sheet(path - half_width, path + half_width, vector(0.9, -0.25, 0.35), webbing)
        self.layers.append(Layer(belt, np.tile(anchors, 2)))
