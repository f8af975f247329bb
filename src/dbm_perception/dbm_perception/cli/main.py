"""`dbm`: the list of commands."""

import sys
from collections.abc import Sequence

from dbm_perception.cli.entry import dispatch
from dbm_perception.process import avoid_thread_pools, keep_freed_memory

COMMANDS = {
    "run": "run the nodes, and respawn them, without ros2 launch",
    "demo": "play the bundled drive through the real nodes",
    "play": "publish a bag's cameras and vehicle signals",
    "classify": "classify picture files",
    "eval": "replay bags through the monitor, without ROS, and score the result",
    "record": "record a labelled bag in a parked vehicle, with prompts for the driver",
    "bench": "time each stage on this computer",
    "doctor": "find out why nothing is coming out",
}


def main(arguments: Sequence[str] | None = None) -> int:
    avoid_thread_pools()
    keep_freed_memory(64 << 20)
    return dispatch("dbm", "dbm_perception.cli", COMMANDS, arguments)


if __name__ == "__main__":
    sys.exit(main())
