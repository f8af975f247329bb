"""The schema of the parameters, for both nodes and for bag evaluation. Every default stands here or in a section."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, field
from msgspec.structs import fields

from dbm_perception.camera.framing import Framing
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import Kind
from dbm_perception.model.manifest import ModelManifest, WheelSide
from dbm_perception.monitor.settings import AlertSettings, DecisionSettings, Seconds, SpeedSettings
from dbm_perception.schema import NotNegative, checked, plain
from dbm_perception.section import OptionalTopic, Section, Topic

MAX_CAMERAS = 16
_FRAMES_IN_A_TIMEOUT = 1.4
# Cameras and actions become parts of parameter names, and ROS takes no others there.
_NAME_RULE = "a letter, then letters and digits with single underscores between them"
CameraName: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*\Z", description=_NAME_RULE)]
_ActionName: TypeAlias = CameraName
_REPEAT_GRACE = 0.5
_ROS_OWN_PARAMETERS = ("use_sim_time", "start_type_description_service", "qos_overrides")


class CameraSettings(Framing, frozen=True, kw_only=True):
    topic: Topic
    """Of sensor_msgs/Image or CompressedImage; the type is taken from the publisher."""
    qos: Literal["auto", "reliable", "best_effort"] = "auto"
    """`auto` follows the publisher."""
    model: str = ""
    """A model folder for this camera alone, with the same actions as `model`. Empty: `model`."""


class InhibitSettings(Section, frozen=True):
    topic: OptionalTopic = ""
    """While this is true (indicator, reverse), looking left and right is excused. Empty: never."""
    field: str = "data"
    """Dotted path to a boolean or a number in the message."""
    values: tuple[int, ...] = ()
    """The numbers that mean true. Empty: all but 0."""
    timeout: Seconds = 1.0
    """Seconds after which a true that was not repeated expires."""

    def is_active(self, value: float) -> bool:
        return value in self.values if self.values else abs(value) > 0


class Settings(Section, frozen=True):
    cameras: tuple[CameraName, ...]
    """The cameras in use. Each has a `camera.<name>` block."""
    camera: dict[CameraName, CameraSettings] = field(default_factory=dict)
    model: str = ""
    """A model folder; in a file, relative to that file. Empty: the bundled model."""
    backend: Literal["auto", "edgetpu", "cpu"] = "auto"
    """`auto` takes the Edge TPU if it works, and else the CPU."""
    tpu_device: Annotated[str, Meta(pattern=r"^(usb|pci)?(:\d+)?\Z", description="usb, pci, usb:N, pci:N or :N")] = ""
    """`usb`, `pci`, `usb:N`, `pci:N` or `:N`. Empty: the first that is free."""
    precision: Literal["auto", "float", "int8"] = "auto"
    """On the CPU. `auto` takes int8 if the CPU has 8-bit dot products and the model loses at most 1 point by it."""
    threads: Annotated[int, Meta(ge=1, le=MAX_CAMERAS)] = 2
    """The cameras are shared out among this many inference threads, if there are as many cores. An Edge TPU has one."""
    max_rate: NotNegative = 0.0
    """Classify at most this many frames a second of each camera. 0: every frame."""
    wheel_side: WheelSide = "left"
    """Of this vehicle."""
    kinds: dict[_ActionName, Kind] = field(default_factory=dict)
    """Gives an action another kind than the model does: `attentive`, `eyes_off_road`, `hands_busy` or `drowsy`."""
    view_timeout: Annotated[float, Meta(ge=0.1, le=5)] = 0.7
    """A view with no frame for this many seconds is left out. One that repeats a frame gets 0.5 s more."""
    max_delay_growth: Seconds = 1.0
    """A view whose frames arrive this many seconds later than they used to is left out."""
    hang_timeout: Annotated[float, Meta(ge=0.5, le=3600)] = 1.5
    """A node that is stuck for this many seconds ends itself, to be respawned."""
    debug_image: bool = False
    """Publish what the model sees, annotated, on `debug_image/<name>`."""
    decision: DecisionSettings = DecisionSettings()
    alerts: AlertSettings = AlertSettings()
    speed: SpeedSettings = SpeedSettings()
    inhibit: InhibitSettings = InhibitSettings()

    def __post_init__(self) -> None:
        if not 1 <= len(self.cameras) <= MAX_CAMERAS:
            raise ValueError(f"cameras: must list 1 to {MAX_CAMERAS} names, not {len(self.cameras)}")
        for name in self.cameras:
            if name not in self.camera:
                raise ValueError(f"camera.{name}.topic is missing, though `cameras` lists '{name}'")
            if self.cameras.count(name) > 1:
                raise ValueError(f"cameras: '{name}' is listed twice")
        if 0 < self.max_rate < (least := _FRAMES_IN_A_TIMEOUT / self.view_timeout):
            raise ValueError(f"max_rate must be 0, or at least {least:.3g}: views would time out between frames")

    @classmethod
    def from_flat(cls, parameters: Mapping[str, Any]) -> "Settings":
        """From ROS's dotted names. Raises DbmError, which names the parameter."""
        nested: dict[str, Any] = {}
        for name, value in parameters.items():
            *sections, leaf = name.split(".")
            if (sections or [leaf])[0] in _ROS_OWN_PARAMETERS:
                continue
            _require_known(name)
            level = nested
            for section in sections:
                level = level.setdefault(section, {})
            level[leaf] = value
        try:
            return checked(cls, nested)
        except DbmError as error:
            raise DbmError(f"parameter {error}") from error

    def to_flat(self, only_changed: bool = False) -> dict[str, Any]:
        """Every value under its dotted name, in types that ROS takes: an empty list has none, and is left out."""
        return {
            name: value
            for name, value in flatten(plain(self)).items()
            if value != [] and not (only_changed and value == _defaults_beside(name)[name])
        }

    @property
    def frozen_after(self) -> float:
        """Longer than `view_timeout`, as bags of stills and rate converters hold a picture for up to a second."""
        return self.view_timeout + _REPEAT_GRACE

    def model_for(self, camera: str) -> str:
        return self.camera[camera].model or self.model

    def kinds_for(self, manifest: ModelManifest) -> dict[str, Kind]:
        for action in self.kinds:
            if action not in manifest.actions:
                raise DbmError(
                    f"parameter kinds.{action}: the model has no such action ({', '.join(manifest.actions)})"
                )
        kinds = manifest.actions | self.kinds
        if Kind.ATTENTIVE not in kinds.values():
            raise DbmError("no action of the model is attentive, so no warning could ever end: set one in `kinds`")
        return kinds


def flatten(nested: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in nested.items():
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, Mapping) else {f"{prefix}{name}": value}
    return flat


def parameter_defaults(key: str = "<name>") -> dict[str, Any]:
    """By every dotted name, with `key` for a camera or an action. None where there is no default."""
    camera = plain(CameraSettings(topic="")) | {"topic": None}
    defaults = {each.name: each.default for each in fields(Settings)}
    sections = {name: plain(default) for name, default in defaults.items() if isinstance(default, Section)}
    return flatten(defaults | sections | {"cameras": None, "camera": {key: camera}, "kinds": {key: None}})


def _defaults_beside(name: str) -> dict[str, Any]:
    """With the camera or action that this parameter names."""
    return parameter_defaults([*name.split("."), "<name>"][1])


def _require_known(name: str) -> None:
    known = _defaults_beside(name)
    if within := [each for each in known if each.startswith(f"{name}.")]:
        example = next((each for each in within if each.endswith(".topic")), within[0])
        raise DbmError(f"parameter {name} must be a block of `name: value` lines, such as {example}")
    if name not in known:
        hint = "".join(f"; did you mean '{close}'?" for close in get_close_matches(name.lower(), known, n=1))
        raise DbmError(f"unknown parameter '{name}'{hint}")
