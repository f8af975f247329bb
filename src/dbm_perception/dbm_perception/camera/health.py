"""Whether a picture shows anything at all."""

import cv2
import numpy as np

from dbm_perception.arrays import Array

_BLINDED_SHARE = 0.85
_WHITE = 245
# Contrast is judged against the picture's own brightness, so a dim infrared picture passes.
_MIN_CONTRAST = 0.035
_MIN_DETAIL = 0.25
# Averaging 4x4 pixels leaves a quarter of sensor noise, but most of a real scene's detail.
_MIN_COARSE_TO_FINE = 0.5


def _detail(grey: Array) -> float:
    return float(cv2.norm(grey, cv2.blur(grey, (3, 3)), cv2.NORM_L1)) / grey.size


def _quartered(grey: Array) -> Array:
    return cv2.resize(grey, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)


def blockage(picture: Array) -> str | None:
    """Why nothing can be seen in this RGB picture, or None if something can."""
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if np.count_nonzero(grey >= _WHITE) > _BLINDED_SHARE * grey.size:
        return "blinded: the picture is white"
    fine = grey.astype(np.float32)
    coarse = _quartered(fine)
    least = max(_MIN_DETAIL, _MIN_CONTRAST * min(cv2.mean(coarse)[0], 80), _MIN_COARSE_TO_FINE * _detail(fine))
    return "covered: the picture shows no detail" if _detail(coarse) < least else None
