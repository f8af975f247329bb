"""What can be said of one camera's view."""

from enum import IntEnum


class Status(IntEnum):
    """The STATUS_ constants of dbm_msgs/ViewPrediction; from LATE on, only the monitor finds them."""

    NO_FRAMES = 0
    OK = 1
    BLOCKED = 2
    FROZEN = 3
    UNFAMILIAR = 4
    BAD_FRAME = 5
    LATE = 6
    WRONG_MODEL = 7

    @property
    def label(self) -> str:
        return self.name.lower()
