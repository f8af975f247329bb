"""Other data sets' names, as a manifest spells them."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import BUILT_IN_KINDS, NORMAL_DRIVING
from dbm_training.data.manifest import plain_name

# In the order of State Farm's folders c0 to c9, which AUC v2 and EZZ2021 share; with the folders of AUC v1.
_TEN_CLASSES = (
    (NORMAL_DRIVING, "drive_safe"),
    ("texting_right", "text_right"),
    ("phone_call_right", "talk_right"),
    ("texting_left", "text_left"),
    ("phone_call_left", "talk_left"),
    ("adjusting_radio", "adjust_radio"),
    ("eating_drinking", "drink"),
    ("reaching_behind", "reach_behind"),
    ("hair_makeup", "hair_makeup"),
    ("talking_to_passenger", "talk_passenger"),
)
TEN_CLASS_FOLDERS = {
    folder: action for number, (action, name) in enumerate(_TEN_CLASSES) for folder in (f"c{number}", name)
}


@cache
def slug(text: str) -> str:
    """Lower-case words joined by `_`, so that no shell or spreadsheet reads a meaning into a name."""
    # Letters, digits and marks: a regular expression's \w would drop the vowels of Hindi or Thai.
    name = plain_name("".join(sign if unicodedata.category(sign)[0] in "LNM" else " " for sign in text))
    if not name:
        raise DbmError(f"the name '{text}' has no letter or digit")
    return name


@dataclass(frozen=True)
class Vocabulary:
    """Which action each of a source's classes becomes."""

    renames: Mapping[str, str] = field(default_factory=dict)
    built_in_only: bool = False

    def actions(self, classes: Collection[str], usual: Mapping[str, str] | None = None) -> dict[str, str]:
        """For the classes that are kept. With `usual`, the data set's own classes, any other is a mistake."""
        for name in self.renames:
            if name not in classes:
                raise DbmError(f"--action {name}: the source has no such class (it has {', '.join(sorted(classes))})")
        known = {**(usual or {}), **self.renames}
        actions = {name: known.get(name, name) for name in sorted(classes)}
        if self.built_in_only:
            return {name: action for name, action in actions.items() if action in BUILT_IN_KINDS}
        for name in actions:
            if usual and name not in known:
                raise DbmError(f"'{name}' is no class of this data set: name its action with --action {name}=ACTION")
        return actions
