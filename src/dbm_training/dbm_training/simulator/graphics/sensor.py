"""From rendered radiance to what a small camera delivers: soft shadows, exposure, glare, blur and noise."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance
from dbm_training.simulator.graphics.renderer import DEPTH_RANGE

_OUTDOORS = 255  # in the distance channel


@dataclass(frozen=True)
class Sensor:
    brightness: float  # the mean level that auto-exposure gives the interior, from 0 to 1
    gamma: float
    white_balance: Array
    glare: float
    blur: float  # in pixels
    noise: float  # in grey levels
    contact_shadow: float
    soft_shadow: float
    shadow_offset: Array  # as a share of the picture's width

    @classmethod
    def sample(cls, rng: Generator, *, night: bool) -> Sensor:
        tint = rng.lognormal(0, 0.025, 3)
        if chance(rng, 0.5):
            tint[0] *= rng.uniform(0.78, 0.98)  # tinted glass takes out red
        return cls(
            brightness=rng.uniform(0.19, 0.37),
            gamma=rng.uniform(0.9, 1.3),
            white_balance=np.ones(3) if night else tint,
            glare=rng.uniform(0.02, 0.25),
            blur=rng.uniform(0.4, 0.7),
            noise=rng.uniform(2, 5) if night else rng.uniform(0.6, 2.2),
            contact_shadow=rng.uniform(2, 6),
            soft_shadow=rng.uniform(1.2, 3.6),
            shadow_offset=rng.uniform([-0.025, 0], [0.025, 0.03]),
        )

    def develop(self, rendered: Array, rng: Generator) -> Array:
        """A BGR picture from the output of `Renderer.draw`."""
        *channels, distance = cv2.split(rendered)
        interior = distance < _OUTDOORS
        shade = self._shade(distance, interior)
        planes = [channel * shade for channel in channels]
        metered = sum(cv2.mean(plane, interior.view(np.uint8))[0] for plane in planes) / 3
        gain = np.clip(self.brightness * 255 / max(metered, 1), 1.0, 6.0)

        glare = cv2.blur(np.maximum(planes[1] * np.float32(gain) - 255, 0), (15, 15)) * self.glare
        glare += rng.standard_normal(glare.shape, dtype=np.float32) * np.float32(self.noise)
        exposed = [
            cv2.addWeighted(cv2.GaussianBlur(plane, (3, 3), self.blur), gain * tint, glare, 1, 0, dtype=cv2.CV_8U)
            for plane, tint in zip(planes, self.white_balance, strict=True)
        ]
        tone_curve = (np.linspace(0, 1, 256) ** self.gamma * 255).round().astype(np.uint8)
        return cv2.LUT(cv2.merge(exposed[::-1]), tone_curve)

    def _shade(self, distance: Array, interior: Array) -> Array:
        """Darkens what lies behind its surroundings, which stands in for occlusion and cast shadows."""
        height, width = distance.shape
        # Capped, or a window would brighten away every shadow near it.
        metres = np.minimum(distance, 215) * np.float32(DEPTH_RANGE / 255)
        near, wide = max(width // 40, 1), max(width // 8, 1)
        shift = np.column_stack([np.eye(2), self.shadow_offset * width]).round()
        casters = cv2.warpAffine(
            cv2.blur(metres, (wide, wide)),
            shift,
            (width, height),
            None,
            cv2.INTER_NEAREST,
            cv2.BORDER_REPLICATE,
        )
        contact = np.clip(metres - cv2.blur(metres, (near, near)) - 0.003, 0, 0.04) * self.contact_shadow
        soft = np.clip(metres - casters, 0, 0.14) * self.soft_shadow
        return np.asarray(np.exp(-(contact + soft) * interior))


def obstruct(picture: Array, rng: Generator) -> Array:
    """Covers one edge of the picture with something out of focus: a sleeve, a visor, a dangling cable."""
    height, width = picture.shape[:2]
    bearing = rng.uniform(0, 2 * np.pi)
    centre = (0.5 + rng.uniform(0.35, 0.6) * np.array([np.cos(bearing), np.sin(bearing)])) * (width, height)
    axes = rng.uniform([0.08, 0.2], [0.25, 0.6]) * width
    cover: Array = np.zeros((height, width), dtype=np.float32)
    cv2.ellipse(cover, (centre.tolist(), (2 * axes).tolist(), float(np.degrees(bearing))), (1.0,), cv2.FILLED)
    cover = cv2.blur(cover, (width // 20 + 1,) * 2)
    return cv2.blendLinear(np.full_like(picture, rng.integers(5, 110)), picture, cover, 1 - cover)
