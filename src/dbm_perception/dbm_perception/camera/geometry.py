"""Cropping, turning and shrinking a picture to the model's input."""

import cv2

from dbm_perception.arrays import Array, Size
from dbm_perception.camera.framing import Framing
from dbm_perception.errors import BadFrameError

MAX_PIXELS = 4096 * 3072
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


def cut(pixels: Array, framing: Framing) -> Array:
    """The cropped part of a plane, without a copy and never empty."""
    height, width = pixels.shape[:2]
    left, top, right, bottom = framing.crop
    column, row = int(left * width), int(top * height)
    return pixels[row : max(round(bottom * height), row + 1), column : max(round(right * width), column + 1)]


def upright(picture: Array, framing: Framing) -> Array:
    if framing.rotation:
        picture = cv2.rotate(picture, _TURNS[framing.rotation])
    return cv2.flip(picture, 1) if framing.mirror else picture


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise BadFrameError(f"the frame is empty ({width}x{height})")
    if width * height > MAX_PIXELS:
        raise BadFrameError(f"{width}x{height} is past the limit of {MAX_PIXELS:,} pixels")


def shrink(pixels: Array, size: Size) -> Array:
    """Resize with 16 samples for each output pixel: near the look of an area filter at a seventh of the time."""
    width, height = size
    if pixels.shape[:2] == (height, width):
        return pixels
    if pixels.shape[:2] == (1, 1):  # OpenCV 4.5 refuses a single pixel with several channels
        pixels = pixels.repeat(2, axis=1)
    if pixels.shape[0] <= height and pixels.shape[1] <= width:  # enlarging cannot alias
        return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR)
    doubled = cv2.resize(pixels, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(doubled, size, interpolation=cv2.INTER_AREA)
