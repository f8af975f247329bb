"""The action vocabulary, and the kind of each action. Left and right are the driver's own."""

from collections.abc import Mapping, Sequence
from enum import Enum

from dbm_perception.errors import DbmError


class Kind(str, Enum):
    ATTENTIVE = "attentive"
    EYES_OFF_ROAD = "eyes_off_road"
    HANDS_BUSY = "hands_busy"
    DROWSY = "drowsy"


NORMAL_DRIVING = "normal_driving"
YAWNING = "yawning"
SIDE_GLANCES = ("looking_left", "looking_right")

# In the order of 100-Driver's labels.
_DRIVER_100_KINDS = {
    NORMAL_DRIVING: Kind.ATTENTIVE,
    "sleeping": Kind.DROWSY,
    YAWNING: Kind.DROWSY,
    "phone_call_left": Kind.HANDS_BUSY,
    "phone_call_right": Kind.HANDS_BUSY,
    "texting_left": Kind.EYES_OFF_ROAD,
    "texting_right": Kind.EYES_OFF_ROAD,
    "hair_makeup": Kind.EYES_OFF_ROAD,
    "looking_left": Kind.EYES_OFF_ROAD,
    "looking_right": Kind.EYES_OFF_ROAD,
    "looking_up": Kind.EYES_OFF_ROAD,
    "looking_down": Kind.EYES_OFF_ROAD,
    "smoking_left": Kind.HANDS_BUSY,
    "smoking_right": Kind.HANDS_BUSY,
    "smoking_mouth": Kind.HANDS_BUSY,
    "eating_drinking_left": Kind.HANDS_BUSY,
    "eating_drinking_right": Kind.HANDS_BUSY,
    "adjusting_radio": Kind.EYES_OFF_ROAD,
    "operating_gps": Kind.EYES_OFF_ROAD,
    "reaching_behind": Kind.EYES_OFF_ROAD,
    "hands_off_wheel": Kind.HANDS_BUSY,
    "talking_to_passenger": Kind.EYES_OFF_ROAD,
}
DRIVER_100_ACTIONS = tuple(_DRIVER_100_KINDS)
BUILT_IN_KINDS: Mapping[str, Kind] = {**_DRIVER_100_KINDS, "eating_drinking": Kind.HANDS_BUSY}


def kinds_of(actions: Sequence[str], own_kinds: Mapping[str, Kind]) -> dict[str, Kind]:
    """Each action's kind: the user's where given, else the built-in one."""
    known = {**BUILT_IN_KINDS, **own_kinds}
    for action in actions:
        if action not in known:
            raise DbmError(
                f"action '{action}' is not built in: correct it, or give its kind with "
                f"--kind {action}=KIND ({', '.join(kind.value for kind in Kind)})"
            )
    return {action: known[action] for action in actions}


def mirrored_order(actions: Sequence[str]) -> list[int]:
    """For each action, the index of what it looks like in a mirror; its own if it has no twin."""

    def twin(action: str) -> str:
        stem, _, side = action.rpartition("_")
        return {"left": f"{stem}_right", "right": f"{stem}_left"}.get(side, action)

    index = {action: position for position, action in enumerate(actions)}
    return [index.get(twin(action), index[action]) for action in actions]
