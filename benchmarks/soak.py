"""Runs `dbm run` on four cameras under random faults, and measures what comes out.

A camera's recovery is timed from the end of its fault, the classifier's from the blow.
The exit status is 1 if a limit is missed.
"""

import argparse
import itertools
import json
import math
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from cameras import CameraPublisher, Clip, read_clips
from dbm_msgs.msg import DriverState
from msgspec import structs
from process_tree import usage_by_name
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from soak_faults import CAMERA_FAULTS, heal
from soak_report import Report
from std_msgs.msg import Float32

from dbm_perception.bundled_files import BUNDLED_DRIVE
from dbm_perception.cli import options
from dbm_perception.config_file import CLASSIFIER, load_config
from dbm_perception.dds_profile import profile_environment
from dbm_perception.errors import DbmError
from dbm_perception.pipeline import CameraPipeline, open_pipelines
from dbm_perception.process import end_with_parent, stay_on_this_computer
from dbm_perception.ros.conversions import nanoseconds
from dbm_perception.ros.session import ros_session
from dbm_perception.status import Status

CAMERAS = ("a", "b", "c", "d")
BLOWS = {"classifier killed": signal.SIGKILL, "classifier hung": signal.SIGSTOP}
_NAMESPACE, _OWN_DOMAIN = "/soak", 43
_MAX_FRAMES = 600
_FAULT_SECONDS, _PATIENCE = 3.5, 30.0
_HARMFUL_SHARE = 0.5
"""After this much of the run the classifier is left alive, so that its memory can be watched too."""


class Soak:
    def __init__(self, clips: dict[str, Clip], product: "subprocess.Popen[bytes]", seed: int) -> None:
        self.report, self.blows = Report(), 0
        self._product, self._chance = product, random.Random(seed)
        self._state, self._arrival = DriverState(), 0.0
        self.node = node = Node("dbm_soak", namespace=_NAMESPACE)
        self._cameras = {name: CameraPublisher(node, f"camera_{name}", clip) for name, clip in clips.items()}
        speed = node.create_publisher(Float32, "speed", 1)
        node.create_timer(0.2, lambda: speed.publish(Float32(data=abs(30 * math.sin(time.monotonic() / 30)))))
        node.create_subscription(DriverState, "driver_state", self._on_state, 1000)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)

    def _on_state(self, state: DriverState) -> None:
        report, arrival = self.report, time.monotonic()
        if report.states:
            sent_after = (nanoseconds(state.header.stamp) - nanoseconds(self._state.header.stamp)) / 1e9
            report.gap_sent = max(report.gap_sent, sent_after)
            report.gap_received = max(report.gap_received, arrival - self._arrival)
        report.states += 1
        self._state, self._arrival = state, arrival

    def _wait(self, seconds: float, condition: Callable[[], bool] = lambda: False) -> float:
        """How long it took for the condition to hold; infinite if it did not in time."""
        started = time.monotonic()
        while not condition():
            if self._product.poll() is not None:
                raise DbmError(f"dbm run ended with status {self._product.returncode}")
            if time.monotonic() - started > seconds:
                return math.inf
            self._executor.spin_once(0.02)
        return time.monotonic() - started

    def _usable(self) -> set[str]:
        return {view.camera for view in self._state.views if view.status == Status.OK}

    def _is_whole(self, since: int = 0) -> bool:
        return len(self._usable()) == len(CAMERAS) and nanoseconds(self._state.frame_stamp) > since

    def _camera_fault(self, fault: str, victims: Collection[str]) -> tuple[float, float]:
        for name in victims:
            CAMERA_FAULTS[fault](self._cameras[name], self._chance)
        degraded = self._wait(_FAULT_SECONDS, lambda: self._usable().isdisjoint(victims))
        self._wait(_FAULT_SECONDS - degraded)
        for name in victims:
            heal(self._cameras[name])
        return degraded, self._wait(_PATIENCE, self._is_whole)

    def _blow(self, blow: signal.Signals) -> tuple[float, float]:
        os.kill(usage_by_name(self._product.pid)[CLASSIFIER].pid, blow)
        self.blows += 1
        struck, struck_at = time.time_ns(), time.monotonic()
        degraded = self._wait(_PATIENCE, lambda: not self._is_whole() or self._is_whole(struck))
        if self._is_whole():  # back before any view timed out
            return math.inf, degraded
        return degraded, time.monotonic() - struck_at + self._wait(_PATIENCE, lambda: self._is_whole(struck))

    def _sample(self) -> None:
        for name, usage in usage_by_name(self._product.pid).items():
            self.report.samples["dbm run" if name == "parent" else name].append((time.monotonic(), usage))

    def run(self, seconds: float) -> None:
        if self._wait(2 * _PATIENCE, self._is_whole) == math.inf:
            raise DbmError(f"the four views never became usable: {self._state.reason or 'see the log'}")
        # Discovery hands over the first states in a burst.
        self.report, started = Report(), time.monotonic()
        deck: list[str] = []
        while (elapsed := time.monotonic() - started) < seconds:
            self._sample()
            deck = deck or self._chance.sample([*CAMERA_FAULTS, *BLOWS], len(CAMERA_FAULTS) + len(BLOWS))
            fault = deck.pop()
            if fault in CAMERA_FAULTS:
                victims = self._chance.sample(CAMERAS, self._chance.choice((1, 1, 2, 4)))
                degraded, recovered = self._camera_fault(fault, victims)
            elif elapsed < _HARMFUL_SHARE * seconds:
                degraded, recovered = self._blow(BLOWS[fault])
            else:
                continue
            self.report.degraded_after[fault].append(degraded)
            self.report.recovered_after[fault].append(recovered)
            print(f"{elapsed:6.0f} s  {fault}: degraded {degraded:.2f} s, back {recovered:.2f} s", file=sys.stderr)
            self._wait(self._chance.uniform(1, 3))
        self._sample()
        self.report.gap_received = max(self.report.gap_received, time.monotonic() - self._arrival)


def _sound_frames(clip: Clip, pipeline: CameraPipeline) -> Clip:
    """Without the bag's own faults, which would be taken for a slow recovery."""
    predictions = (pipeline.process(deserialize_message(frame, clip.message_type), 0.0) for frame in clip.frames)
    frames = list(
        itertools.compress(clip.frames, (each.status == Status.OK and not each.repeated for each in predictions))
    )
    if len(frames) < 2:
        raise DbmError("a camera of the bag has fewer than two frames that this model can use")
    return replace(clip, frames=frames)


def _write_config(path: Path) -> None:
    blocks = {name: {"topic": f"camera_{name}"} for name in CAMERAS}
    parameters: dict[str, Any] = {"cameras": CAMERAS, "camera": blocks, "speed": {"topic": "speed"}}
    path.write_text(json.dumps({"/**": {"ros__parameters": parameters}}))


def soak(arguments: argparse.Namespace, folder: Path) -> Report:
    config, log = folder / "soak.yaml", folder / "nodes.log"
    _write_config(config)
    settings = load_config(config, arguments.model).monitor
    _, pipelines = open_pipelines(structs.replace(settings, backend="cpu"))
    recorded = itertools.cycle(read_clips(arguments.bag, _MAX_FRAMES))
    clips = {name: _sound_frames(next(recorded), pipeline) for name, pipeline in pipelines.items()}
    print(f"Cameras at {', '.join(f'{clip.rate:.0f}' for clip in clips.values())} Hz; log: {log}", file=sys.stderr)

    command = [
        sys.executable,
        "-m",
        "dbm_perception.cli.main",
        "run",
        f"--config={config}",
        f"--namespace={_NAMESPACE}",
    ]
    command += [f"--model={arguments.model}"] if arguments.model else []
    with (
        log.open("wb") as stream,
        subprocess.Popen(command, stdout=stream, stderr=stream, preexec_fn=end_with_parent) as product,
    ):
        os.environ.update(profile_environment())  # for our cameras only
        try:
            with ros_session():
                run = Soak(clips, product, arguments.seed)
                run.run(60 * arguments.minutes)
                run.node.destroy_node()
        finally:
            product.terminate()
    run.report.crashes = log.read_text(errors="replace").count("starting it again") - run.blows
    return run.report


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=options.positive_number, default=30.0, help="default: 30")
    options.add_model(parser)
    parser.add_argument("--seed", type=int, default=0, help="of the faults (default: 0)")
    parser.add_argument(
        "--bag",
        type=Path,
        default=BUNDLED_DRIVE,
        help="its cameras are looped, and used more than once if it has under four (default: the bundled drive)",
    )
    arguments = parser.parse_args()
    stay_on_this_computer(_OWN_DOMAIN)
    try:
        report = soak(arguments, Path(tempfile.mkdtemp(prefix="dbm-soak-")))
    except DbmError as error:
        sys.exit(f"soak: {error}")
    misses = report.misses()
    print(*report.lines(), *(f"Missed: {miss}" for miss in misses), sep="\n")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
