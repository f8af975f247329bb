"""The pixel layouts of sensor_msgs/Image.

Every layout is cropped and shrunk first and converted to RGB last, so the cost hardly grows with the frame.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import cv2
import numpy as np

from dbm_perception.arrays import Array, Size
from dbm_perception.camera.framing import Framing
from dbm_perception.camera.geometry import check_size, cut, shrink
from dbm_perception.errors import BadFrameError


class RawImage(Protocol):
    """sensor_msgs/Image, from rclpy or from a bag."""

    height: int
    width: int
    encoding: str
    is_bigendian: int
    step: int
    data: Any


def _eight_bits(pixels: Array, bit_depth: int) -> Array:
    if pixels.dtype == np.uint8:
        return pixels
    if not bit_depth:
        peak = int(pixels[..., :3].max() if pixels.ndim == 3 else pixels.max())  # alpha says nothing
        bit_depth = next(bits for bits in (10, 12, 16) if peak < 1 << bits)
    return cv2.convertScaleAbs(pixels, alpha=255 / ((1 << bit_depth) - 1))


def _interleaved(code: int | None, pixels: Array, framing: Framing, size: Size) -> Array:
    small = _eight_bits(shrink(cut(pixels, framing), size), framing.bit_depth)
    return small if code is None else cv2.cvtColor(small, code)


def _yuv422(code: int, pixels: Array, framing: Framing, size: Size) -> Array:
    pairs = cut(pixels.reshape(pixels.shape[0], -1, 4), framing)
    if pairs.shape[1] > size[0]:
        pairs = shrink(pairs, size)
    return shrink(cv2.cvtColor(pairs.reshape(pairs.shape[0], -1, 2), code), size)


def _yuv420(code: int, pixels: Array, framing: Framing, size: Size) -> Array:
    height = pixels.shape[0] * 2 // 3
    luma = cut(pixels[:height, :, 0], framing)
    chroma = cut(pixels[height:].reshape(height // 2, -1, 2), framing)
    half = ((size[0] + 1) // 2, (size[1] + 1) // 2)
    small = cv2.cvtColorTwoPlane(shrink(luma, (2 * half[0], 2 * half[1])), shrink(chroma, half), code)
    return shrink(small, size)


def _bayer(code: int, pixels: Array, framing: Framing, size: Size) -> Array:
    # Whole 2x2 cells are cropped and shrunk, which leaves a smaller mosaic of the same pattern.
    rows = [cut(pixels[phase::2].reshape(pixels.shape[0] // 2, -1, 2), framing) for phase in (0, 1)]
    if rows[0].shape[1] > size[0]:
        rows = [shrink(row, size) for row in rows]
    mosaic = np.stack(rows, axis=1).reshape(2 * rows[0].shape[0], -1)
    return _eight_bits(shrink(cv2.cvtColor(mosaic, code), size), framing.bit_depth)


@dataclass(frozen=True)
class Layout:
    to_rgb: Callable[[Array, Framing, Size], Array]
    channels: int = 1
    sample_bytes: int = 1
    cell: Size = (1, 1)
    """The frame's sides must be multiples of this."""
    rows_per_row: float = 1.0


def _layouts() -> dict[str, Layout]:
    interleaved = {
        "rgb": (3, None),
        "bgr": (3, cv2.COLOR_BGR2RGB),
        "rgba": (4, cv2.COLOR_RGBA2RGB),
        "bgra": (4, cv2.COLOR_BGRA2RGB),
        "mono": (1, cv2.COLOR_GRAY2RGB),
    }
    # OpenCV names a pattern by its second row, ROS by its first.
    bayer = {
        "rggb": cv2.COLOR_BayerBG2RGB,
        "bggr": cv2.COLOR_BayerRG2RGB,
        "gbrg": cv2.COLOR_BayerGR2RGB,
        "grbg": cv2.COLOR_BayerGB2RGB,
    }
    layouts = {}
    for bits in (8, 16):
        for name, (channels, code) in interleaved.items():
            layouts[f"{name}{bits}"] = Layout(partial(_interleaved, code), channels, bits // 8)
        for name, code in bayer.items():
            layouts[f"bayer_{name}{bits}"] = Layout(partial(_bayer, code), 1, bits // 8, cell=(2, 2))
    for name, code in (("yuyv", cv2.COLOR_YUV2RGB_YUY2), ("uyvy", cv2.COLOR_YUV2RGB_UYVY)):
        layouts[name] = Layout(partial(_yuv422, code), 2, cell=(2, 1))
    for name, code in (("nv12", cv2.COLOR_YUV2RGB_NV12), ("nv21", cv2.COLOR_YUV2RGB_NV21)):
        layouts[name] = Layout(partial(_yuv420, code), cell=(2, 2), rows_per_row=1.5)
    aliases = {
        "8uc1": "mono8",
        "8uc3": "bgr8",
        "8uc4": "bgra8",
        "16uc1": "mono16",
        "yuv422": "uyvy",
        "yuv422_yuy2": "yuyv",
    }
    return layouts | {alias: layouts[name] for alias, name in aliases.items()}


LAYOUTS = _layouts()


def pixels_to_rgb(pixels: Array, encoding: str, framing: Framing, size: Size) -> Array:
    """The cropped part of (rows, columns, channels) samples as RGB of that size, not yet turned."""
    layout = LAYOUTS[encoding]
    height, width = round(pixels.shape[0] / layout.rows_per_row), pixels.shape[1]
    if width % layout.cell[0] or height % layout.cell[1]:
        raise BadFrameError(f"{encoding} needs an even size, not {width}x{height}")
    return layout.to_rgb(pixels, framing, size)


def raw_to_rgb(image: RawImage, framing: Framing, size: Size) -> Array:
    encoding = image.encoding.strip().lower()
    layout = LAYOUTS.get(encoding)
    if layout is None:
        raise BadFrameError(f"unknown encoding '{image.encoding}'")
    check_size(image.width, image.height)
    pixel_bytes = layout.channels * layout.sample_bytes
    if image.step < image.width * pixel_bytes:
        raise BadFrameError(f"step {image.step} is less than a row of {image.width} {encoding} pixels")
    rows = round(image.height * layout.rows_per_row)
    step = image.step
    if layout.rows_per_row > 1 and len(image.data) == step * image.height:
        # Some drivers spread the chroma plane over `step`, so that step * height is the data's length.
        step = max(len(image.data) // rows, image.width)
    if len(image.data) < step * rows:
        raise BadFrameError(
            f"short data: {len(image.data)} bytes where {image.width}x{image.height} {encoding} needs {step * rows}"
        )
    sample = np.dtype(f"{'>' if image.is_bigendian else '<'}u{layout.sample_bytes}")
    pixels: Array = np.ndarray(
        (rows, image.width, layout.channels),
        sample,
        image.data,
        strides=(step, pixel_bytes, layout.sample_bytes),
    )
    if not sample.isnative or step % layout.sample_bytes:
        pixels = pixels.astype(np.uint16, order="C")
    return pixels_to_rgb(pixels, encoding, framing, size)
