"""Pictures whose action is their tint, and the messages that carry them."""

from types import SimpleNamespace

import cv2
import numpy as np

GREY, RED, GREEN, BLUE = (110, 110, 110), (190, 70, 70), (70, 190, 70), (70, 70, 190)
YELLOW, MAGENTA = (180, 180, 60), (180, 60, 180)
# The tints of the four quarters, row by row.
TINTS = {
    "normal_driving": [[GREEN, GREEN], [GREY, GREY]],
    "texting_left": [[RED, GREY], [RED, GREY]],
    "texting_right": [[GREY, RED], [GREY, RED]],
    "phone_call_right": [[YELLOW, YELLOW], [YELLOW, YELLOW]],
    "sleeping": [[BLUE, BLUE], [GREY, GREY]],
}
ACTIONS = list(TINTS)
STRANGE = "strange"


def picture_of(action, seed=0, size=(160, 120)):
    """RGB. Each seed gives another texture, so frames are neither blank nor repeated. STRANGE is unfamiliar."""
    quarters = np.array([[GREY, GREY], [MAGENTA, MAGENTA]] if action == STRANGE else TINTS[action], np.float32)
    texture = cv2.resize(np.random.default_rng(seed).uniform(-45, 45, (6, 8)), size, interpolation=cv2.INTER_CUBIC)
    tint = cv2.resize(quarters, size, interpolation=cv2.INTER_NEAREST)
    return np.clip(tint + texture[..., None], 0, 255).astype(np.uint8)


def encoded(picture, extension=".jpg"):
    return cv2.imencode(extension, picture[..., ::-1])[1].tobytes()


def image_fields(picture):
    """The fields of a bgr8 sensor_msgs/Image, but for its header."""
    height, width = picture.shape[:2]
    data = np.ascontiguousarray(picture[..., ::-1]).tobytes()
    return {"height": height, "width": width, "encoding": "bgr8", "is_bigendian": 0, "step": 3 * width, "data": data}


def frame_of(picture, **changes):
    return SimpleNamespace(**image_fields(picture) | changes)


def difference(picture, other):
    """The mean, in grey levels."""
    assert (picture.shape, picture.dtype) == (other.shape, other.dtype)
    return cv2.absdiff(picture, other).mean()
