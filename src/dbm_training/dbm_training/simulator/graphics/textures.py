"""Procedural textures: a fixed bank of RGBA patterns, and one relief map for folds and strands."""

from collections.abc import Callable
from enum import IntEnum

import cv2
import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import mix, smoothstep, vector
from dbm_training.simulator.graphics import colours

SIZE = 128
_VARIANTS = 40


class Pattern(IntEnum):
    STRIPES = 0
    PRINT = 1
    PANEL = 2
    CONTROLS = 3
    STRANDS = 4
    OUTDOORS = 5

    def any_layer(self, rng: Generator) -> int:
        """The place in the bank of one of this pattern's variants."""
        return self * _VARIANTS + int(rng.integers(_VARIANTS))


def pattern_bank() -> Array:
    """Every variant of every pattern. Alpha says how much of the surface's own colour is covered."""
    rng = np.random.default_rng(0)
    return _as_bytes(np.array([_PAINTERS[pattern](rng) for pattern in Pattern for _ in range(_VARIANTS)]))


def relief_map() -> Array:
    """Ridges like cloth folds: three channels that tilt the normal, and one that darkens the valleys."""
    rng = np.random.default_rng(0)
    rows, columns = np.mgrid[:SIZE, :SIZE].astype(np.float32)
    ridges = sum(np.abs(_noise(rng, *cells) - 0.5) * gain for cells, gain in (((12, 4), 1.0), ((7, 12), 0.5)))
    warp = (_noise(rng, 5, 5) - 0.5) * 26
    height = cv2.remap(np.asarray(ridges), columns, rows + warp, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP)
    down, across = np.gradient(height)
    channels = np.dstack([across + 0.5 * down, across - 0.5 * down, down, height - height.mean()])
    return _as_bytes(0.5 + 0.17 * channels / channels.std(axis=(0, 1)))


def _as_bytes(picture: Array) -> Array:
    return np.asarray(np.clip(picture, 0, 1) * 255, dtype=np.uint8)


def _noise(rng: Generator, rows: int, columns: int) -> Array:
    """Smooth noise that tiles without a seam."""
    cells = np.tile(rng.random((rows, columns), dtype=np.float32), (2, 2))
    middle = slice(SIZE // 2, SIZE // 2 + SIZE)
    return cv2.resize(cells, (2 * SIZE, 2 * SIZE), interpolation=cv2.INTER_CUBIC)[middle, middle]


def _blank(colour: Array, alpha: float = 0) -> Array:
    return np.full((SIZE, SIZE, 4), [*colour, alpha], dtype=np.float32)


def _paint(picture: Array, colour: Array, coverage: Array) -> Array:
    return mix(picture, vector(*colour, 1), coverage[..., None])


def _stripes(rng: Generator) -> Array:
    picture = _blank(colours.fabric(rng))
    plaid, repeats = chance(rng, 0.55), rng.integers(3, 8)
    for _ in range(rng.integers(1, 4)):
        colour = pick(rng, [colours.WHITE, colours.BLACK, colours.fabric(rng)])
        bands = (np.arange(SIZE) / SIZE * repeats + rng.random()) % 1 < rng.uniform(0.12, 0.45)
        picture = _paint(picture, colour, bands[:, None] * (0.55 if plaid else 1))
        if plaid:
            picture = _paint(picture, colour, bands[None, :] * 0.55)
    return picture


def _print(rng: Generator) -> Array:
    picture, cells = _blank(colours.fabric(rng)), int(rng.integers(8, 50))
    for _ in range(rng.integers(1, 4)):
        picture = _paint(picture, colours.fabric(rng), smoothstep(0.6, 0.75, _noise(rng, cells, cells)))
    return picture


def _panel(rng: Generator) -> Array:
    """Seams, recesses and bright trim lines."""
    picture = _blank(colours.BLACK)
    for _ in range(rng.integers(4, 12)):
        ink = (0.6, 0.6, 0.6, 0.7) if chance(rng, 0.22) else (0.03, 0.03, 0.03, rng.uniform(0.3, 0.9))
        centre = rng.integers(0, SIZE, 2).tolist()
        axes = (int(rng.integers(10, 70)), int(rng.integers(2, 20)))
        thickness = pick(rng, [cv2.FILLED, 1, 1, 2])
        cv2.ellipse(picture, centre, axes, rng.normal(0, 9), 0, rng.uniform(150, 420), ink, thickness)
    return cv2.GaussianBlur(picture, (3, 3), 0)


def _controls(rng: Generator) -> Array:
    """Buttons, vents and dials."""
    picture = _blank(colours.BLACK)
    for _ in range(rng.integers(14, 40)):
        ink = (*np.full(3, pick(rng, [0.02, 0.1, 0.35, 0.75], [4, 3, 2, 1.5])), 1.0)
        x, y, width, height = rng.integers([0, 0, 4, 2], [SIZE, SIZE, 32, 13]).tolist()
        thickness = pick(rng, [cv2.FILLED, 1])
        if chance(rng, 0.7):
            cv2.rectangle(picture, (x, y), (x + width, y + height), ink, thickness)
        else:
            cv2.circle(picture, (x, y), height, ink, thickness)
    return picture


def _strands(rng: Generator) -> Array:
    picture = _blank(colours.BLACK * 0.5)
    picture[..., 3] = 0.6 * _noise(rng, int(rng.integers(3, 12)), 56) + 0.45 * _noise(rng, 5, 14) - 0.2
    return picture


def _outdoors(rng: Generator) -> Array:
    """Patches of trees, grass, road, buildings and traffic."""
    picture = _blank(colours.WHITE)
    for _ in range(rng.integers(3, 8)):
        green = colours.hsv(rng.uniform(0.2, 0.5), rng.uniform(0.15, 0.55), rng.uniform(0.3, 0.9))
        colour = pick(rng, [green, colours.trim(rng) * 1.5, colours.any_colour(rng)], [5, 4, 1])
        patches = _noise(rng, int(rng.integers(4, 24)), int(rng.integers(1, 12))) + 0.25 * _noise(rng, 40, 40)
        edge = rng.uniform(0.65, 0.95)
        picture = _paint(picture, colour, smoothstep(edge, edge + rng.uniform(0.03, 0.3), patches))
    return picture


_PAINTERS: dict[Pattern, Callable[[Generator], Array]] = {
    Pattern.STRIPES: _stripes,
    Pattern.PRINT: _print,
    Pattern.PANEL: _panel,
    Pattern.CONTROLS: _controls,
    Pattern.STRANDS: _strands,
    Pattern.OUTDOORS: _outdoors,
}
