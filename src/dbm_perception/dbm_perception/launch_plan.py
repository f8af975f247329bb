"""Which nodes a configuration starts. cabin.launch.py and `dbm run` both follow it."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbm_perception.config_file import CLASSIFIER, MONITOR, CabinConfig
from dbm_perception.dds_profile import profile_environment
from dbm_perception.errors import DbmError
from dbm_perception.preflight import require_runnable

RESPAWN_DELAY = 0.2


@dataclass(frozen=True)
class NodePlan:
    executable: str
    name: str
    parameters: dict[str, Any]
    """As checked. ROS's own parser is stricter, and refuses `[0, 0.5]` for one."""
    environment: dict[str, str]

    def parameter_arguments(self) -> list[str]:
        rules = (f"{name}:={json.dumps(value, ensure_ascii=False)}" for name, value in self.parameters.items())
        return [word for rule in rules for word in ("-p", rule)]

    def command(self, ros_arguments: Sequence[str] = ()) -> list[str]:
        program = [sys.executable, "-m", "dbm_perception.ros.main", self.executable]
        return [
            *program,
            "--ros-args",
            "-r",
            f"__node:={self.name}",
            *self.parameter_arguments(),
            *ros_arguments,
        ]


def plan_nodes(config: CabinConfig, only: Sequence[str] = (), use_sim_time: bool = False) -> list[NodePlan]:
    """`only` names the nodes that run on this computer; empty for all."""
    nodes = {MONITOR: config.monitor, **config.classifiers}
    for name in only:
        if name not in nodes:
            raise DbmError(f"there is no node '{name}' in this configuration (it has {', '.join(nodes)})")
    plans = []
    for name in dict.fromkeys(only or nodes):
        settings, executable = nodes[name], MONITOR if name == MONITOR else CLASSIFIER
        if executable == CLASSIFIER:
            require_runnable(settings)
        publishes_pictures = executable == CLASSIFIER and settings.debug_image
        parameters = settings.to_flat(only_given=True) | {"use_sim_time": use_sim_time or config.use_sim_time}
        plans.append(NodePlan(executable, name, parameters, profile_environment() if publishes_pictures else {}))
    return plans


def player_command(bag: Path, with_clock: bool) -> list[str]:
    return [
        sys.executable,
        "-m",
        "dbm_perception.cli.main",
        "play",
        str(bag),
        *(["--clock"] if with_clock else []),
    ]
