"""YAML files that people write."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dbm_perception.errors import DbmError, one_line


def read_yaml(path: Path) -> dict[str, Any]:
    """The file's top-level mapping. A key that stands twice is an error, not an override."""
    try:
        content = YAML(typ="safe", pure=True).load(path)
    except OSError as error:
        raise DbmError(f"{path}: {error.strerror}") from error
    except (YAMLError, ValueError) as error:  # the second for 2024-13-45
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise DbmError(f"{place}: not valid YAML: {getattr(error, 'problem', None) or one_line(error)}") from error
    if not isinstance(content, dict):
        raise DbmError(f"{path}: holds no `name: value` lines")
    return {str(name): value for name, value in content.items()}
