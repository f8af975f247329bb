"""What the driver is asked to do, and when."""

from collections.abc import Sequence
from typing import NamedTuple

from dbm_perception.model.actions import NORMAL_DRIVING

_SIDED = {
    "texting": "Type on a phone in your {} hand, and look at it.",
    "phone_call": "Hold a phone to your ear with your {} hand.",
    "looking": "Turn your head to the {}, as for the side window.",
    "smoking": "Hold a cigarette or a pen in your {} hand, as if smoking.",
    "eating_drinking": "Drink or eat with your {} hand.",
}
INSTRUCTIONS = {
    NORMAL_DRIVING: "Hold the wheel and watch the road. Steer and shift about as you would when driving.",
    "sleeping": "Close your eyes and let your head sink, until the bell rings.",
    "yawning": "Yawn, again and again.",
    "hair_makeup": "Tidy your hair or face in the mirror.",
    "looking_up": "Look up at the roof or the sun visor.",
    "looking_down": "Look down at your lap or the floor.",
    "smoking_mouth": "Keep a cigarette or a pen in your mouth, with both hands on the wheel.",
    "eating_drinking": "Drink or eat.",
    "adjusting_radio": "Work the radio, and look at it.",
    "operating_gps": "Work the navigation screen, and look at it.",
    "reaching_behind": "Reach for something on the back seat.",
    "hands_off_wheel": "Take both hands off the wheel, and watch the road.",
    "talking_to_passenger": "Turn to the passenger seat and talk.",
    **{f"{stem}_{side}": text.format(side.upper()) for stem, text in _SIDED.items() for side in ("left", "right")},
}
_ACTIONS_BETWEEN_NORMAL = 7


class Prompt(NamedTuple):
    """In seconds from the start of the recording. The driver gets ready until `start`; that time has no label."""

    start: float
    end: float
    action: str

    @property
    def instruction(self) -> str:
        return INSTRUCTIONS.get(self.action, f"Act out: {self.action.replace('_', ' ')}.")


def plan_prompts(actions: Sequence[str], seconds: float, prepare: float, rounds: int = 1) -> list[Prompt]:
    """Normal driving comes first and then again and again: a model that knows it badly raises false alerts."""
    others = [action for action in dict.fromkeys(actions) if action != NORMAL_DRIVING]
    order: list[str] = []
    for first in range(0, max(len(others), 1), _ACTIONS_BETWEEN_NORMAL):
        order += [NORMAL_DRIVING, *others[first : first + _ACTIONS_BETWEEN_NORMAL]]
    period = prepare + seconds
    return [
        Prompt(index * period + prepare, (index + 1) * period, action) for index, action in enumerate(order * rounds)
    ]
