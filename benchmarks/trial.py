"""One timed run of some processes, fed and watched from outside over DDS."""

import contextlib
import itertools
import os
import signal
import subprocess
import time
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import psutil
from cameras import CameraPublisher, Clip
from dbm_msgs.msg import DriverState
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.serialization import serialize_message
from sensor_msgs.msg import CompressedImage, Image

from dbm_perception.arrays import Array, Size
from dbm_perception.bench.frames import frame_of
from dbm_perception.dds_profile import PROFILE
from dbm_perception.errors import DbmError
from dbm_perception.process import end_with_parent
from dbm_perception.ros.conversions import nanoseconds

_WARM_UP, _START_LIMIT, _DRAIN = 3.0, 30.0, 0.3
_trial_numbers = itertools.count()


@dataclass(frozen=True)
class Load:
    cameras: int = 4
    size: Size = (1280, 720)
    encoding: str = "bgr8"
    rate: float = 30.0
    together: bool = False
    """The cameras are triggered at one instant, and not spread over the frame period."""

    def topics(self) -> list[str]:
        return [f"camera_{index}{'/compressed' * (self.encoding == 'jpeg')}" for index in range(self.cameras)]

    def clip(self, pictures: Sequence[Array]) -> Clip:
        kind = CompressedImage if self.encoding == "jpeg" else Image
        frames = (vars(frame_of(picture, self.size, self.encoding)) for picture in pictures)
        messages = (kind(**fields | {"data": array("B", fields["data"])}) for fields in frames)
        return Clip(kind, [serialize_message(message) for message in messages], self.rate)


@dataclass(frozen=True)
class Result:
    classified: float
    """The share of the frames sent whose stamp came out in a state."""
    cpu_ms: float
    """Of all processes, for each classified frame; for each frame sent where none is."""
    delay_ms: float
    """The 95th percentile, from just before a frame is published until its state has arrived."""
    memory_mb: float
    """Private to the processes."""
    start_s: float
    """From the command until the first state that a frame went into."""


@contextlib.contextmanager
def _running(commands: Sequence[Sequence[Any]]) -> Iterator[Callable[[], list[psutil.Process]]]:
    # The large-frame profile is the cameras' alone, as in a vehicle. It would only cost a subscriber memory.
    environment = {name: value for name, value in os.environ.items() if value != str(PROFILE)}
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": environment}
    roots = [
        psutil.Popen([str(word) for word in command], preexec_fn=end_with_parent, start_new_session=True, **options)
        for command in commands
    ]
    try:
        yield lambda: [process for root in roots for process in (root, *root.children(recursive=True))]
    finally:
        for root in roots:
            os.killpg(root.pid, signal.SIGINT)
        psutil.wait_procs(roots)


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes))


class Trial:
    def __init__(self, load: Load, clip: Clip) -> None:
        # A namespace of its own, so that nothing of the last trial is still being discovered.
        self.namespace = f"/trial_{os.getpid()}_{next(_trial_numbers)}"
        self._node, self._executor = Node("dbm_benchmark", namespace=self.namespace), SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._stamps: list[int] = []
        self._arrivals: dict[int, int] = {}
        self._node.create_subscription(DriverState, "driver_state", self._on_state, 100)
        begun = time.monotonic() + 0.1
        for index, topic in enumerate(load.topics()):
            time.sleep(max(0, begun + (not load.together) * index / load.cameras / load.rate - time.monotonic()))
            CameraPublisher(self._node, topic, clip).clock = self._stamp

    def _stamp(self) -> int:
        self._stamps.append(time.time_ns())
        return self._stamps[-1]

    def _on_state(self, state: DriverState, info: dict[str, int]) -> None:
        # DDS's own time of arrival: this process may be busy publishing.
        if stamp := nanoseconds(state.frame_stamp):
            self._arrivals.setdefault(stamp, info["received_timestamp"])

    def _spin(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not until():
            self._executor.spin_once(0.02)

    def run(self, commands: Sequence[Sequence[Any]], seconds: float, answers: bool = True) -> Result:
        started = time.time_ns()
        with _running(commands) as processes:
            self._spin(_START_LIMIT if answers else _WARM_UP, lambda: self._arrivals)
            if answers and not self._arrivals:
                raise DbmError(f"no state came from {commands[0]}: does the model find the pictures familiar?")
            self._spin(_WARM_UP)
            watched = processes()
            first, cpu = len(self._stamps), _cpu_seconds(watched)
            self._spin(seconds)
            sent, cpu = self._stamps[first:], _cpu_seconds(watched) - cpu
            self._spin(_DRAIN)
            memory = sum(process.memory_full_info().uss for process in watched)
        self._node.destroy_node()
        delays = [self._arrivals[stamp] - stamp for stamp in sent if stamp in self._arrivals]
        return Result(
            classified=len(delays) / len(sent),
            cpu_ms=cpu / len(delays or sent) * 1e3,
            delay_ms=float(np.percentile(delays, 95)) / 1e6 if delays else np.nan,
            memory_mb=memory / 1e6,
            start_s=(min(self._arrivals.values(), default=np.nan) - started) / 1e9,
        )
