"""The monitor's thresholds. The alert times are modelled on EU Regulation 2023/2590 and on Euro NCAP."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from dbm_perception.schema import NotNegative, Positive
from dbm_perception.section import OptionalTopic, Section

Seconds: TypeAlias = Annotated[float, Meta(gt=0, le=3600)]
_Probability: TypeAlias = Annotated[float, Meta(gt=0, lt=1)]


class DecisionSettings(Section, frozen=True):
    smoothing: Annotated[float, Meta(ge=0, le=2)] = 0.25
    """Time constant of the average over fused frames, in seconds."""
    enter: _Probability = 0.6
    """The summed probability at which a kind takes over."""
    leave: _Probability = 0.4
    """The summed probability below which it gives way."""
    attentive_weight: Annotated[float, Meta(ge=1, le=100)] = 4.0
    """How much more common attentive driving is on the road than in the training data."""
    yawns: Annotated[int, Meta(ge=2)] = 3
    """This many yawns within `yawn_window` make a yawning driver drowsy."""
    yawn_window: Seconds = 300.0
    """Seconds in which `yawns` are counted."""

    def __post_init__(self) -> None:
        self._require_order("leave", "enter")


class SpeedSettings(Section, frozen=True):
    topic: OptionalTopic = "/vehicle/speed"
    """Of any message type. Empty: the speed is always unknown."""
    field: str = ""
    """Dotted path to the speed in the message. Empty: the usual one of the message's type."""
    scale: Positive = 1.0
    """Turns the field into m/s: 0.27778 for km/h."""
    timeout: Seconds = 1.0
    """A speed older than this many seconds is unknown."""
    standstill_kmh: Positive = 1.0
    """Below this the vehicle stands."""
    town_kmh: Positive = 20.0
    """From this speed distraction counts."""
    fast_kmh: Positive = 50.0
    """From this speed the shorter time applies."""
    hysteresis_kmh: NotNegative = 2.0
    """A band is entered at its edge, and left this far below it (at half the edge, if that is nearer)."""

    def __post_init__(self) -> None:
        self._require_order("standstill_kmh", "town_kmh", "fast_kmh")


class AlertSettings(Section, frozen=True):
    long_distraction: Seconds = 3.5
    """Seconds of eyes off the road before a warning, at high or unknown speed."""
    long_distraction_town: Seconds = 6.0
    """The same between `speed.town_kmh` and `speed.fast_kmh`."""
    repeated_distraction: Seconds = 10.0
    """Seconds of eyes off the road within the window before a warning."""
    window: Seconds = 30.0
    """Seconds, for repeated distraction and for patchy monitoring."""
    hands_busy: Seconds = 10.0
    """Seconds of busy hands before a notice."""
    sleep: Seconds = 3.0
    """Seconds of sleep before a warning."""
    unresponsive: Seconds = 3.0
    """Seconds of seen eyes off the road or sleep, after a warning, before it turns critical."""
    monitoring_lost: Seconds = 2.0
    """Seconds of unknown state before a notice."""
    monitoring_patchy: Seconds = 10.0
    """Seconds of unknown state within the window before a notice."""
    blind_cause: Seconds = 10.0
    """Seconds of unknown state after which a held warning's cause becomes monitoring lost."""
    recovery: Seconds = 2.0
    """Seconds of seen eyes on the road that end a warning and empty the window."""
    gap: Annotated[float, Meta(ge=0, le=5)] = 0.3
    """An interruption shorter than this many seconds resets nothing, and leaves a view in use."""
    max_mute: Seconds = 600.0
    """The longest mute that the service grants, in seconds."""

    def __post_init__(self) -> None:
        self._require_order("repeated_distraction", "window")
        self._require_order("monitoring_patchy", "window")
