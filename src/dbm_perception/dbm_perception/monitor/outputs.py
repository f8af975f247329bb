"""What the monitor concludes. The numbers are the constants of dbm_msgs."""

from dataclasses import dataclass
from enum import IntEnum

from dbm_perception.arrays import Array
from dbm_perception.model.actions import Kind
from dbm_perception.status import Status


class State(IntEnum):
    UNKNOWN = 0
    ATTENTIVE = 1
    DISTRACTED = 2
    DROWSY = 3


class Availability(IntEnum):
    NONE = 0
    DEGRADED = 1
    FULL = 2


class Level(IntEnum):
    NONE = 0
    NOTICE = 1
    WARNING = 2
    CRITICAL = 3


class Cause(IntEnum):
    NONE = 0
    LONG_DISTRACTION = 1
    REPEATED_DISTRACTION = 2
    HANDS_BUSY = 3
    SLEEP = 4
    UNRESPONSIVE = 5
    MONITORING_LOST = 6


@dataclass(frozen=True)
class Alert:
    level: Level = Level.NONE
    cause: Cause = Cause.NONE
    active_causes: tuple[Cause, ...] = ()
    """The most urgent first."""
    action: str = ""
    """What the driver was doing when the cause arose."""
    confidence: float = 0.0
    onset: float = 0.0
    """When the behaviour behind the cause began, in seconds of ROS time."""


@dataclass
class ViewReport:
    camera: str
    status: Status
    action: str
    confidence: float
    age: float
    """Seconds since its last new frame; infinite before the first."""


@dataclass
class Snapshot:
    """Everything that DriverState and DistractionAlert say at one instant."""

    time: float
    frame_stamp: int
    """Nanoseconds; 0 if no frame went in."""
    state: State
    reason: str
    """Why the state is unknown; empty otherwise."""
    availability: Availability
    action: str
    confidence: float
    fused: Array | None
    """The fused distribution, neither smoothed nor weighted."""
    kind_probabilities: dict[Kind, float]
    distraction_probability: float
    distracted_for: float
    alert: Alert
    views: list[ViewReport]
    speed: float
    muted: bool
    clock_stalled: bool

    @property
    def monitoring(self) -> bool:
        return self.state != State.UNKNOWN
