"""Frames of any size and encoding, made from the bundled drive."""

from collections.abc import Callable
from itertools import islice
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np

from dbm_perception.arrays import Array, Size
from dbm_perception.bundled_files import BUNDLED_DRIVE
from dbm_perception.camera.picture import WHOLE_FRAME, picture_from_frame
from dbm_perception.replay.bag import open_bag
from dbm_perception.replay.decoding import decoder

_SIDE_CAMERA = "/cabin/side/image_raw/compressed"
_DRIVE_SIZE = (320, 240)
_NOISE = 2.0
_JPEG_QUALITY = 85


def _nv12(rgb: Array) -> Array:
    height, width = rgb.shape[:2]
    planar = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
    return np.vstack([planar[:height], planar[height:].reshape(2, -1).T.reshape(-1, width)])


def _yuyv(rgb: Array) -> Array:
    planes, height = _nv12(rgb), len(rgb)
    return np.dstack([planes[:height], planes[height:].repeat(2, axis=0)])


def _rggb(rgb: Array) -> Array:
    mosaic = rgb[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = rgb[::2, ::2, 0], rgb[1::2, 1::2, 2]
    return mosaic


_RAW: dict[str, Callable[[Array], Array]] = {
    "bgr8": lambda rgb: rgb[..., ::-1],
    "mono8": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY),
    "yuyv": _yuyv,
    "nv12": _nv12,
    "bayer_rggb8": _rggb,
}
ENCODINGS = (*_RAW, "jpeg")


def drive_pictures(count: int) -> list[Array]:
    """RGB, from the side camera."""
    with open_bag(BUNDLED_DRIVE) as bag:
        decode, messages = decoder(bag.types[_SIDE_CAMERA]), islice(bag.messages([_SIDE_CAMERA]), count)
        return [picture_from_frame(decode(message.data), WHOLE_FRAME, _DRIVE_SIZE) for message in messages]


def frame_of(picture: Array, size: Size, encoding: str) -> Any:
    """The fields of an Image or a CompressedImage, but for the header."""
    # A picture that was only enlarged would be a smaller JPEG than any camera gives.
    noise = np.random.default_rng(0).standard_normal((size[1], size[0], 1), np.float32) * _NOISE
    rgb = np.clip(cv2.resize(picture, size) + noise, 0, 255).astype(np.uint8)
    if encoding == "jpeg":
        _, data = cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
        return SimpleNamespace(format="jpeg", data=data.tobytes())
    pixels = _RAW[encoding](rgb)
    return SimpleNamespace(
        width=size[0], height=size[1], encoding=encoding, is_bigendian=0, step=pixels[0].size, data=pixels.tobytes()
    )
