"""How a camera is mounted. Free of OpenCV, as every process reads the parameters."""

from typing import Literal

from dbm_perception.section import Section


class Framing(Section, frozen=True):
    """How one camera's frames become upright pictures: crop, then rotation, then mirror."""

    crop: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)
    """Left, top, right and bottom edge of the part to use, as fractions of the frame as it arrives."""
    rotation: Literal[0, 90, 180, 270] = 0
    """Clockwise turn, in degrees, that makes the driver upright."""
    mirror: bool = False
    """True if the camera delivers a mirror image."""
    bit_depth: Literal[0, 8, 10, 12, 14, 16] = 0
    """Bits in use in a 16-bit encoding. 0: 10, 12 or 16, whichever is the least that holds the frame."""

    def __post_init__(self) -> None:
        left, top, right, bottom = self.crop
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise ValueError("crop must be [left, top, right, bottom], as fractions of the frame from 0 to 1")
