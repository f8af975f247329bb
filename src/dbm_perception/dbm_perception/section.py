"""What every group of parameters has in common."""

from itertools import pairwise
from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, field_validator


def _topic_name(name: str) -> str:
    parts = name.removeprefix("~/").removeprefix("/").split("/")
    if not all(part.isascii() and part.isidentifier() for part in parts):
        raise ValueError(
            "must be a ROS topic name: letters, digits and _ between slashes, no part starting with a digit"
        )
    return name


Topic: TypeAlias = Annotated[str, AfterValidator(_topic_name)]
OptionalTopic: TypeAlias = Annotated[str, AfterValidator(lambda name: name and _topic_name(name))]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _no_booleans_for_numbers(cls, value: Any, info: ValidationInfo) -> Any:
        """`sleep: false` would otherwise mean 0 s, and `true` 1 s."""
        if isinstance(value, bool) and cls.model_fields[str(info.field_name)].annotation is not bool:
            raise ValueError("must not be true or false")
        return value

    def _require_order(self, *names: str) -> None:
        for smaller, larger in pairwise(names):
            if getattr(self, smaller) > getattr(self, larger):
                raise ValueError(f"{smaller} must not be more than {larger}")
