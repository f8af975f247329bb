"""The memory of a process and of all below it."""

import contextlib
from dataclasses import dataclass

import psutil

_NODE_RULE = "__node:="


@dataclass(frozen=True)
class Usage:
    pid: int
    private_mb: float
    """Resident memory that is neither a file's nor shared: the heap and the stacks."""


def usage_by_name(root: int) -> dict[str, Usage]:
    """A ROS node goes by its name, the root by `parent`, and any other process by its id."""
    parent, usages = psutil.Process(root), {}
    for process in (parent, *parent.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess), process.oneshot():
            nodes = (word.removeprefix(_NODE_RULE) for word in process.cmdline() if word.startswith(_NODE_RULE))
            name = "parent" if process is parent else next(nodes, str(process.pid))
            memory = process.memory_info()
            usages[name] = Usage(process.pid, (memory.rss - memory.shared) / 1e6)
    return usages
