"""Prints docs/parameters.md, from the docstrings of the settings' fields."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import FieldInfo, fields

from dbm_perception.schema import choices, rules
from dbm_perception.section import Section
from dbm_perception.settings import CameraSettings, Settings

INTRODUCTION = """\
# Parameters

<!-- Generated: python scripts/document_parameters.py > docs/parameters.md -->

One ROS parameter file serves both nodes and `dbm eval`. The smallest is:

```yaml
/**:
  ros__parameters:
    cameras: [side]
    camera:
      side: {topic: /cabin/side/image_raw}
```

A dotted name may be written as it stands or as nested blocks, and `3` is taken for `3.0`. A misspelt name or a
value out of range stops the start. The nodes read their parameters once, and refuse later changes. A section
named after a node outweighs `/**`: see [several classifiers](interfaces.md#several-classifiers)."""
_BOUNDS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}
_KEYED = {"kinds": "kinds.<action>"}


def docstrings(section: type[Section]) -> dict[str, str]:
    found = {}
    for owner in (base for base in section.__mro__ if issubclass(base, Section)):
        (definition,) = ast.parse(inspect.getsource(owner)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[name] = text
    return found


def allowed(field: FieldInfo) -> str:
    bounds = [(sign, getattr(rules(field.type), name)) for name, sign in _BOUNDS.items()]
    limits = [f"{sign} {bound:g}" for sign, bound in bounds if bound is not None]
    return ", ".join([f"`{choice}`" for choice in choices(field.type)] + limits)


def table(title: str, prefix: str, section: type[Section]) -> Iterator[str]:
    yield f"\n## {title}\n\n| Name | Default | Allowed | Meaning |\n|---|---|---|---|"
    meanings = docstrings(section)
    for field in fields(section):
        name = field.name
        if name != "camera" and not isinstance(field.default, Section):
            default = "required" if field.required else "" if name in _KEYED else f"`{json.dumps(field.default)}`"
            yield f"| `{prefix}{_KEYED.get(name, name)}` | {default} | {allowed(field)} | {meanings[name]} |"


def page() -> Iterator[str]:
    yield INTRODUCTION
    yield from table("General", "", Settings)
    yield from table("Each camera", "camera.<name>.", CameraSettings)
    for field in fields(Settings):
        if isinstance(field.default, Section):
            yield from table(field.name.capitalize(), f"{field.name}.", type(field.default))


if __name__ == "__main__":
    print(*page(), sep="\n")
