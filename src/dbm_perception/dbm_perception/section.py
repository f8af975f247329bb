"""What every group of parameters has in common."""

from itertools import pairwise
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

_TOPIC = r"(?a)^(~?/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*\Z"
_TOPIC_RULE = "a ROS topic name: letters, digits and _ between slashes, no part starting with a digit"
Topic: TypeAlias = Annotated[str, Meta(pattern=_TOPIC, description=_TOPIC_RULE)]
OptionalTopic: TypeAlias = Annotated[str, Meta(pattern=rf"{_TOPIC}|^\Z", description=_TOPIC_RULE)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    def _require_order(self, *names: str) -> None:
        for smaller, larger in pairwise(names):
            if getattr(self, smaller) > getattr(self, larger):
                raise ValueError(f"{smaller} must not be more than {larger}")
