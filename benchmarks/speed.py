"""DBM against the usual design: CPU, delay and memory, over real DDS, counting every process."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path
from typing import Any

from peer_models import fastest_forms
from trial import Load, Result, Trial

from dbm_perception.arrays import Array
from dbm_perception.bench.frames import ENCODINGS, drive_pictures
from dbm_perception.camera.picture import picture_from_file
from dbm_perception.cli import options
from dbm_perception.dds_profile import profile_environment
from dbm_perception.errors import DbmError
from dbm_perception.process import stay_on_this_computer
from dbm_perception.ros.session import ros_session

Commands = Callable[[Load, str], list[list[Any]]]
"""The processes of a contender, for a load and a namespace."""

_OWN_DOMAIN = 44
_PEER = [sys.executable, Path(__file__).with_name("peer.py")]
_WIDE = {
    "1 camera": Load(cameras=1),
    "4 cameras": Load(),
    "8 cameras": Load(cameras=8),
    "VGA": Load(size=(640, 480)),
    "1080p": Load(size=(1920, 1080)),
    "4K, 1 camera": Load(cameras=1, size=(3840, 2160)),
    **{encoding: Load(encoding=encoding) for encoding in ENCODINGS[1:]},
}


def dbm(arguments: argparse.Namespace, folder: Path, load: Load, namespace: str) -> list[list[Any]]:
    cameras = {f"c{index}": {"topic": topic} for index, topic in enumerate(load.topics())}
    parameters = {"cameras": list(cameras), "camera": cameras, "model": str(arguments.model or "")}
    config = folder / "cabin.yaml"
    config.write_text(json.dumps({"/**": {"ros__parameters": parameters}}))
    if arguments.launch:
        return [["ros2", "launch", "dbm_perception", "cabin.launch.py", f"config:={config}", f"namespace:={namespace}"]]
    return [[sys.executable, "-m", "dbm_perception.cli.main", "run", "--config", config, "--namespace", namespace]]


def peer(runtime: str, model: Path, load: Load, namespace: str) -> list[list[Any]]:
    cameras = [[*_PEER, namespace, "camera", runtime, model, topic] for topic in load.topics()]
    return [*cameras, [*_PEER, namespace, "fusion"]]


def sink(load: Load, namespace: str) -> list[list[Any]]:
    return [[*_PEER, namespace, "sink", *load.topics()]]


def _measure(commands: Commands, load: Load, pictures: Sequence[Array], seconds: float) -> Result:
    trial = Trial(load, load.clip(pictures))
    return trial.run(commands(load, trial.namespace), seconds, answers=commands is not sink)


def _row(*cells: Any) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _header(*titles: str) -> None:
    _row(*titles, "classified", "CPU a frame, ms", "delay, ms", "memory, MB", "start, s")
    print("|---" * (len(titles) + 5) + "|")


def _cells(result: Result) -> list[str]:
    formats = (".1%", ".2f", ".1f", ".0f", ".1f")
    return [format(value, form) for value, form in zip(astuple(result), formats, strict=True)]


def compare(ours: Commands, load: Load, pictures: Sequence[Array], seconds: float, rounds: int) -> None:
    contenders = {"DBM": ours} | {
        f"peer on {runtime}, {model.stem}": partial(peer, runtime, model) for runtime, model in fastest_forms().items()
    }
    # Round by round, so that a change in the machine's speed meets all alike.
    runs = [[_measure(commands, load, pictures, seconds) for commands in contenders.values()] for _ in range(rounds)]
    medians = [
        Result(*map(statistics.median, zip(*map(astuple, each), strict=True))) for each in zip(*runs, strict=True)
    ]
    _header("")
    for name, result in zip(contenders, medians, strict=True):
        _row(name, *_cells(result))
    ratios = (
        getattr(medians[0], name) / min(getattr(result, name) for result in medians[1:])
        for name in ("cpu_ms", "delay_ms", "memory_mb")
    )
    _row("DBM to the peer's best", "", *(f"{ratio:.2f}" for ratio in ratios), "")


def go_wide(ours: Commands, together: bool, pictures: Sequence[Array], seconds: float) -> None:
    _header("load", "transport alone, ms")
    for name, load in _WIDE.items():
        transport, result = (
            _measure(each, replace(load, together=together), pictures, seconds) for each in (sink, ours)
        )
        _row(name, f"{transport.cpu_ms:.2f}", *_cells(result))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    options.add_model(parser)
    parser.add_argument("--pictures", type=Path, nargs="+", help="two or more that the model knows (default: bundled)")
    parser.add_argument("--seconds", type=options.positive_number, default=10.0, help="of each run (default: 10)")
    parser.add_argument("--rounds", type=int, default=3, help="the medians are reported (default: 3)")
    parser.add_argument("--together", action="store_true", help="trigger the cameras at one instant")
    parser.add_argument("--launch", action="store_true", help="start DBM by ros2 launch, and not by dbm run")
    parser.add_argument("--wide", action="store_true", help="DBM alone, on other counts, sizes and encodings")
    arguments = parser.parse_args()
    arguments.model = arguments.model and arguments.model.resolve()
    pictures = [picture_from_file(path, (320, 240)) for path in arguments.pictures or []] or drive_pictures(4)
    stay_on_this_computer(_OWN_DOMAIN)
    os.environ.update(profile_environment())
    with tempfile.TemporaryDirectory() as folder, ros_session():
        ours = partial(dbm, arguments, Path(folder))
        if arguments.wide:
            go_wide(ours, arguments.together, pictures, arguments.seconds)
        else:
            compare(ours, Load(together=arguments.together), pictures, arguments.seconds, arguments.rounds)


if __name__ == "__main__":
    try:
        main()
    except DbmError as error:
        sys.exit(f"speed: {error}")
