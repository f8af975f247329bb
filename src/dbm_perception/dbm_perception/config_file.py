"""One ROS parameter file, read and checked for all the nodes before any of them starts."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbm_perception.bundled_files import CONFIG_FOLDER
from dbm_perception.errors import DbmError
from dbm_perception.model.folder import ModelFolder
from dbm_perception.schema import checked
from dbm_perception.settings import Settings, flatten
from dbm_perception.yaml_file import read_yaml

DEFAULT_CONFIG = CONFIG_FOLDER / "cabin.yaml"
MONITOR, CLASSIFIER = "driver_monitor", "view_classifier"
_EVERY_NODE = ("**", "*")


@dataclass(frozen=True)
class CabinConfig:
    monitor: Settings
    classifiers: dict[str, Settings]
    """By node name."""
    use_sim_time: bool = False

    def check_models(self) -> None:
        """Raise unless every model is whole, and all can be fused."""
        paths = {settings.model_for(camera) for settings in self.classifiers.values() for camera in settings.cameras}
        reference = ModelFolder.open(self.monitor.model)
        self.monitor.kinds_for(reference.manifest)
        for path in sorted(paths):
            folder = ModelFolder.open(path)
            folder.verify()
            if folder.manifest.actions_id != reference.manifest.actions_id:
                raise DbmError(f"model {folder.path} cannot be fused: its actions differ from {reference.path}'s")


def _node_sections(content: Mapping[str, Any], within: str = "") -> list[tuple[str, dict[str, Any]]]:
    """Each `ros__parameters` block, flattened, with the last part of the node name above it."""
    sections = []
    for name, value in content.items():
        if not isinstance(value, Mapping):
            raise DbmError(f"'{name}' must stand under `/**:` and `ros__parameters:` (with two underscores)")
        if name == "ros__parameters":
            sections.append((within.rpartition("/")[2], flatten(value)))
        else:
            sections += _node_sections(value, str(name))
    return sections


def _resolved(parameters: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Model paths made absolute, as the nodes run in another directory."""
    return {
        name: os.path.abspath(folder / os.path.expanduser(value))
        if name.rpartition(".")[2] == "model" and not name.startswith("kinds.") and value and isinstance(value, str)
        else value
        for name, value in parameters.items()
    }


def _parse(path: Path, content: Mapping[str, Any], overrides: dict[str, Any]) -> CabinConfig:
    sections = _node_sections(content)
    for node, _ in sections:
        if node not in (*_EVERY_NODE, MONITOR) and not re.fullmatch(rf"{CLASSIFIER}(_?[A-Za-z0-9])*", node):
            raise DbmError(f"unknown node '{node}': use `/**`, `{MONITOR}`, `{CLASSIFIER}` or `{CLASSIFIER}_<name>`")

    def parameters(node: str) -> dict[str, Any]:
        applying = [block for names in (_EVERY_NODE, (node,)) for name, block in sections if name in names]
        return _resolved({name: value for block in applying for name, value in block.items()}, path.parent) | overrides

    names = [node for node, _ in sections if node.startswith(CLASSIFIER)] or [CLASSIFIER]
    config = CabinConfig(
        Settings.from_flat(parameters(MONITOR)),
        {name: Settings.from_flat(parameters(name)) for name in names},
        checked(bool, parameters(MONITOR).get("use_sim_time", False), "parameter use_sim_time"),
    )
    served = [camera for settings in config.classifiers.values() for camera in settings.cameras]
    for camera in (*served, *config.monitor.cameras):
        if camera not in config.monitor.cameras:
            raise DbmError(f"camera '{camera}' is classified, but is not among the monitor's `cameras`")
        if served.count(camera) != 1:
            raise DbmError(f"camera '{camera}' must be in the `cameras` of one classifier, not {served.count(camera)}")
    return config


def load_config(path: Path | str | None = None, model: Path | str | None = None) -> CabinConfig:
    """`model` replaces the file's `model`. Raises DbmError for a bad parameter or a bad model."""
    file = Path(path).expanduser() if path else DEFAULT_CONFIG
    content = read_yaml(file)
    try:
        config = _parse(file, content, _resolved({"model": str(model)}, Path.cwd()) if model else {})
    except DbmError as error:
        raise DbmError(f"{file}: {error}") from error
    config.check_models()
    return config
