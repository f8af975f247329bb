"""JPEG and PNG pictures: sensor_msgs/CompressedImage, and files."""

import io
from typing import Any, Protocol

import cv2
import numpy as np
from PIL.Image import DecompressionBombError
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from dbm_perception.arrays import Array, Size
from dbm_perception.camera.encodings import LAYOUTS, pixels_to_rgb
from dbm_perception.camera.framing import Framing
from dbm_perception.camera.geometry import MAX_PIXELS, check_size
from dbm_perception.errors import BadFrameError

_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8", b"\xff\xda", b"\xff\xd9"
_JPEG_FILLING = 128
_PNG_START = b"\x89PNG"
_REDUCTIONS = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}
_ENCODING_BY_CHANNELS = {1: "mono8", 3: "bgr8", 4: "bgra8"}


class CompressedImage(Protocol):
    """sensor_msgs/CompressedImage, from rclpy or from a bag."""

    format: str
    data: Any


def _claimed_size(data: bytes) -> Size:
    """The size in the header, read without decoding any pixel."""
    if not data.startswith((_JPEG_START, _PNG_START)):
        raise BadFrameError("the data is neither JPEG nor PNG")
    reader = JpegImageFile if data.startswith(_JPEG_START) else PngImageFile
    try:
        return reader(io.BytesIO(data)).size
    except DecompressionBombError as error:
        raise BadFrameError(f"the picture is far past the limit of {MAX_PIXELS:,} pixels") from error
    except (SyntaxError, OSError, ValueError) as error:
        raise BadFrameError(f"the picture's header is damaged: {error}") from error


def _stored_encoding(format_string: str) -> str:
    """The layout inside the file, from image_transport's `<original>; <codec> compressed <stored>`."""
    original, _, description = format_string.lower().partition(";")
    return description.partition("compressed")[2].strip() or (original if "bayer" in original else "")


def _jpeg_flags(claimed: Size, framing: Framing, size: Size) -> int:
    """Decode at the smallest scale that still leaves as many pixels as the model takes."""
    left, top, right, bottom = framing.crop
    spare = min(claimed[0] * (right - left) / size[0], claimed[1] * (bottom - top) / size[1])
    flags = next((flags for factor, flags in _REDUCTIONS.items() if factor <= spare), cv2.IMREAD_COLOR)
    return flags | cv2.IMREAD_IGNORE_ORIENTATION


def _ends_in_filling(pixels: Array) -> bool:
    """A USB camera may lose a frame's lower part and still send its end marker."""
    return bool((pixels[-1] == _JPEG_FILLING).all() and (pixels[0] != _JPEG_FILLING).any())


def compressed_to_rgb(data: bytes, format_string: str, framing: Framing, size: Size) -> Array:
    """The cropped part of a JPEG or PNG as RGB of that size, not yet turned."""
    if "compresseddepth" in format_string.lower():
        raise BadFrameError("this is a depth image, not a picture")
    claimed = _claimed_size(data)
    check_size(*claimed)
    stored = _stored_encoding(format_string)
    flags = cv2.IMREAD_UNCHANGED
    if data.startswith(_JPEG_START):
        # libjpeg would fill the missing part with grey and report success.
        if data.rfind(_JPEG_END) < data.rfind(_JPEG_SCAN):
            raise BadFrameError("the JPEG is cut off")
        if "bayer" not in stored:
            flags = _jpeg_flags(claimed, framing, size)
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if pixels is None:
        raise BadFrameError("the picture is damaged or cut off")
    if data.startswith(_JPEG_START) and _ends_in_filling(pixels):
        raise BadFrameError("the JPEG is cut off")
    pixels = np.atleast_3d(pixels)
    channels = pixels.shape[2]
    # Colour is taken from the file itself: a JPEG or PNG says which channel is red, whatever `format` claims.
    is_mosaic = "bayer" in stored and stored in LAYOUTS and channels == 1
    return pixels_to_rgb(pixels, stored if is_mosaic else _ENCODING_BY_CHANNELS[channels], framing, size)
