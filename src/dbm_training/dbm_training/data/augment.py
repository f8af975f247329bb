"""Random changes to a picture that leave its action the same. There is no flip: it would swap left and right."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array, Size
from dbm_perception.camera.geometry import shrink
from dbm_perception.camera.picture import picture_from_file

_LUMA = np.array([0.299, 0.587, 0.114])
_LEVELS = np.linspace(0, 1, 256)[:, None, None]


def load_doubled(path: str, size: Size) -> Array:
    """The picture half-way through the vehicle's resize, so that a warp here blurs nothing."""
    return picture_from_file(Path(path), (2 * size[0], 2 * size[1]))


def _remount(picture: Array, rng: Generator, strength: float) -> Array:
    """As if the camera were turned, moved and given another lens."""
    height, width = picture.shape[:2]
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width / 2, height / 2)
    angle = np.radians(rng.normal(0, 6))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    # Wider than tall, as a 16:9 frame is squeezed into the same input as a 4:3 one.
    reach = rng.uniform(0.82, 1.1) * np.array([np.exp(rng.uniform(-0.08, 0.18)), 1])
    seen = (corners * reach) @ turn + (rng.normal(0, 0.04, 2) + rng.normal(0, 0.02, (4, 2))) * (width, height)
    seen = corners + strength * (seen - corners)
    centre = np.array([width / 2, height / 2])
    warp = cv2.getPerspectiveTransform((seen + centre).astype(np.float32), (corners + centre).astype(np.float32))
    border = cv2.BORDER_REPLICATE if rng.random() < 0.5 else cv2.BORDER_CONSTANT
    return cv2.warpPerspective(picture, warp, (width, height), borderMode=border)


def _recolour(picture: Array, rng: Generator) -> Array:
    if rng.random() < 0.15:  # infrared: one channel, in which materials have other shades
        mixing = np.tile(rng.dirichlet([4, 3, 1]), (3, 1))
        tint = np.ones(3)
    else:
        saturation = np.exp(rng.normal(-0.05, 0.3))
        hue_turn = cv2.Rodrigues(np.full(3, rng.normal(0, 0.12)))[0]
        mixing = hue_turn @ (saturation * np.eye(3) + (1 - saturation) * _LUMA)
        tint = np.exp(rng.normal(0, 0.06, 3))
    haze = max(0.0, rng.normal(0, 0.06))
    curve = haze + np.exp(rng.normal(0, 0.22)) * tint * _LEVELS ** np.exp(rng.normal(0, 0.25))
    return cv2.LUT(cv2.transform(picture, mixing), (np.clip(curve, 0, 1) * 255).round().astype(np.uint8))


def _relight(picture: Array, rng: Generator) -> Array:
    """Uneven light, as sun and shade fall through the windows."""
    patches = np.clip(np.exp(rng.normal(0, 0.3, rng.integers(2, 7, 2).tolist())) * 64, 0, 255).astype(np.uint8)
    light = cv2.resize(patches, picture.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 64)


def _degrade(picture: Array, rng: Generator) -> Array:
    """What lenses, sensors and codecs do."""
    if rng.random() < 0.4:
        blurred = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.4, 1.1))
        sharpening = rng.uniform(0, 1) if rng.random() < 0.4 else -1
        picture = cv2.addWeighted(picture, 1 + sharpening, blurred, -sharpening, 0)
    if rng.random() < 0.4:
        noise = rng.integers(0, 256, picture.shape, dtype=np.uint8)
        strength = rng.uniform(0.01, 0.09)
        picture = cv2.addWeighted(picture, 1, noise, strength, -127.5 * strength)
    if rng.random() < 0.25:
        _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95))])
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return picture


def _occlude(picture: Array, rng: Generator) -> Array:
    """Paste a part of the picture, upside down, over another: clutter with the scene's own texture."""
    extent = (rng.uniform(0.08, 0.28, 2) * picture.shape[:2]).astype(int) + 1
    source, target = (rng.integers(0, np.array(picture.shape[:2]) - extent + 1) for _ in range(2))
    patch = picture[source[0] : source[0] + extent[0], source[1] : source[1] + extent[1]][::-1].copy()
    picture[target[0] : target[0] + extent[0], target[1] : target[1] + extent[1]] = patch
    return picture


def splice(first: Array, second: Array, rng: Generator) -> Array:
    """Two drivers doing the same, joined at a vertical line, so that who it is tells nothing."""
    seam = int(rng.uniform(0.3, 0.7) * first.shape[1])
    return np.hstack([first[:, :seam], second[:, seam:]])


def augment(doubled: Array, size: Size, rng: Generator, remounting: float = 1.0) -> Array:
    picture = _recolour(shrink(_remount(doubled, rng, remounting), size), rng)
    if rng.random() < 0.5:
        picture = _relight(picture, rng)
    if rng.random() < 0.3:
        picture = _occlude(picture, rng)
    return _degrade(picture, rng)
