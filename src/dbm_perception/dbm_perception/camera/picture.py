"""A message or a file to the picture that the model sees. Training uses the same steps."""

from pathlib import Path
from typing import TypeAlias, cast

import cv2

from dbm_perception.arrays import Array, Size
from dbm_perception.camera.compressed import CompressedImage, compressed_to_rgb
from dbm_perception.camera.encodings import RawImage, raw_to_rgb
from dbm_perception.camera.framing import Framing
from dbm_perception.camera.geometry import upright
from dbm_perception.errors import BadFrameError

Frame: TypeAlias = RawImage | CompressedImage

WHOLE_FRAME = Framing()
MAX_FILE_BYTES = 128 << 20
_DIM_BELOW = 48.0
_MAX_GAIN = 16.0


def picture_from_frame(frame: Frame, framing: Framing, size: Size) -> Array:
    """An upright RGB picture of that size. Raises BadFrameError."""
    unturned = (size[1], size[0]) if framing.rotation in (90, 270) else size
    if hasattr(frame, "encoding"):
        return upright(raw_to_rgb(cast(RawImage, frame), framing, unturned), framing)
    return upright(compressed_to_rgb(bytes(frame.data), frame.format, framing, unturned), framing)


def picture_from_file(path: Path, size: Size) -> Array:
    """The same for a JPEG or PNG file. Raises BadFrameError, which names the file."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadFrameError(f"the file is past the limit of {MAX_FILE_BYTES >> 20} MB")
        return compressed_to_rgb(path.read_bytes(), "", WHOLE_FRAME, size)
    except OSError as error:
        raise BadFrameError(f"{path}: {error.strerror}") from error
    except BadFrameError as error:
        raise BadFrameError(f"{path}: {error}") from error


def brightened(picture: Array) -> Array:
    """Lift a dim picture, as infrared cameras give them, into the range that models are trained on."""
    brightness = sum(cv2.mean(picture)) / 3
    if brightness >= _DIM_BELOW:
        return picture
    return cv2.convertScaleAbs(picture, alpha=_DIM_BELOW / max(brightness, _DIM_BELOW / _MAX_GAIN))
