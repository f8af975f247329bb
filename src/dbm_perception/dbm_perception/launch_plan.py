"""Which nodes a configuration starts. cabin.launch.py and `dbm run` both follow it.

This imports the standard library alone: `ros2 launch` may run on a Python that lacks ours, and a parent that lives
as long as the nodes should hold neither LiteRT's memory nor the Edge TPU. The checks run in a process of their own.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dbm_perception.errors import DbmError

RESPAWN_DELAY = 0.2


class Request(NamedTuple):
    config: str = ""
    model: str = ""
    only: Sequence[str] = ()
    """The nodes that run on this computer; empty for all."""
    use_sim_time: bool = False
    ros_arguments: Sequence[str] = ()


class NodePlan(NamedTuple):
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
        return [*program, "--ros-args", "-r", f"__node:={self.name}", *self.parameter_arguments(), *ros_arguments]


def plan_nodes(request: Request, python: str = sys.executable) -> list[NodePlan]:
    """Raises DbmError for whatever would stop a node, which would then be respawned for ever."""
    command = [python, "-m", "dbm_perception.preflight"]
    check = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True, check=False)
    if check.returncode < 0:
        raise DbmError(f"the model crashed LiteRT (signal {-check.returncode})")
    if check.returncode:
        raise DbmError(check.stderr.strip().rpartition("\n")[2])
    return [NodePlan(*fields) for fields in json.loads(check.stdout.splitlines()[-1])]


def player_command(bag: Path, with_clock: bool, python: str = sys.executable) -> list[str]:
    return [python, "-m", "dbm_perception.cli.main", "play", str(bag), *["--clock"] * with_clock]
