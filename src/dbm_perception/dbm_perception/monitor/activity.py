"""What the driver is doing, as far as the alert table tells things apart."""

from dataclasses import dataclass
from enum import Enum, auto

from dbm_perception.model.actions import SIDE_GLANCES, YAWNING, Kind


class Activity(Enum):
    UNKNOWN = auto()
    ATTENTIVE = auto()
    EYES_OFF_ROAD = auto()
    SIDE_GLANCE = auto()
    HANDS_BUSY = auto()
    YAWNING = auto()
    SLEEPING = auto()


def activity_of(action: str, kind: Kind) -> Activity:
    if kind == Kind.EYES_OFF_ROAD:
        return Activity.SIDE_GLANCE if action in SIDE_GLANCES else Activity.EYES_OFF_ROAD
    if kind == Kind.DROWSY:
        return Activity.YAWNING if action == YAWNING else Activity.SLEEPING
    return Activity.HANDS_BUSY if kind == Kind.HANDS_BUSY else Activity.ATTENTIVE


@dataclass
class Observation:
    activity: Activity = Activity.UNKNOWN
    action: str = ""
    confidence: float = 0.0
    lag: float = 0.0
    """Seconds from the activity's onset until smoothing let it through."""
    ongoing: bool = True
    """False while only smoothing, or a repeated frame, upholds the activity. No alert then begins or ends."""
