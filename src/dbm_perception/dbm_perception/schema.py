"""Holds plain values, as YAML, JSON and ROS give them, to a typed schema."""

import math
from collections.abc import Mapping
from enum import EnumMeta
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta

from dbm_perception.errors import DbmError

Value = TypeVar("Value")
Positive: TypeAlias = Annotated[float, Meta(gt=0)]
NotNegative: TypeAlias = Annotated[float, Meta(ge=0)]
Count: TypeAlias = Annotated[int, Meta(gt=0)]
_ROS_BOOLEANS = {"yes": True, "on": True, "y": True, "no": False, "off": False, "n": False}


def choices(kind: Any) -> list[Any]:
    if isinstance(kind, EnumMeta):
        return [member.value for member in kind.__members__.values()]  # type: ignore[var-annotated]
    return list(get_args(kind)) if get_origin(kind) is Literal else []


def rules(kind: Any) -> Meta:
    meta: Meta = get_args(kind)[1] if get_origin(kind) is Annotated else Meta()
    return meta


def _with_checked_parts(kind: Any, value: Any, name: str) -> Any:
    """msgspec's own errors leave out a mapping's key, such as which camera it is."""
    prefix = name and f"{name}."
    if isinstance(value, Mapping) and get_origin(kind) is dict:
        of_key, of_part = get_args(kind)
        return {checked(of_key, key, f"{prefix}{key}"): checked(of_part, value[key], f"{prefix}{key}") for key in value}
    if isinstance(value, Mapping) and hasattr(kind, "__struct_fields__"):
        kinds = {field.name: field.type for field in msgspec.structs.fields(kind)}
        return {key: checked(kinds.get(key, Any), part, f"{prefix}{key}") for key, part in value.items()}
    if isinstance(value, list | tuple) and get_origin(kind) in (list, tuple) and get_args(kind)[1:] in ((), (...,)):
        return [checked(get_args(kind)[0], part, name) for part in value]
    return value


def _in_any_case(kind: Any, value: Any) -> Any:
    words = _ROS_BOOLEANS if kind is bool else {choice: choice for choice in choices(kind)}
    return words.get(value.lower(), value) if isinstance(value, str) else value


def checked(kind: type[Value], value: Any, name: str = "") -> Value:
    """Raises DbmError as `dotted.name: what is wrong`."""
    try:
        result = msgspec.convert(_with_checked_parts(kind, _in_any_case(kind, value), name), kind, strict=False)
        numbers = result if isinstance(result, tuple) else (result,)
        if kind is not Any and any(isinstance(number, float) and not math.isfinite(number) for number in numbers):
            raise msgspec.ValidationError("must be finite")
    except msgspec.ValidationError as error:
        wanted = rules(kind).description or " or ".join(map(repr, choices(kind)))
        problem = f"must be {wanted}" if wanted else str(error)
        got = "" if isinstance(value, Mapping) else f" (got {value!r})"
        raise DbmError(f"{name and f'{name}: '}{problem}{got}") from error
    return result


def plain(struct: msgspec.Struct) -> dict[str, Any]:
    """As JSON holds it."""
    values: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(struct, enc_hook=lambda number: number.item()))
    return values
