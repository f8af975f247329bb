"""Assembles a labelled bag for each driver of a manifest, from stills, for `dbm eval` or `ros2 launch`.

Each action comes between two stretches of normal driving, at unknown speed. Both cameras of the default
parameter file get the same frames, so the bags say nothing about fusion.
"""

import argparse
import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from dbm_perception.atomic import atomic_folder
from dbm_perception.model.actions import NORMAL_DRIVING
from dbm_perception.replay.decoding import standard_types
from dbm_training.data.manifest import SPLITS, read_manifest
from dbm_training.simulator.behaviour.script import Episode
from dbm_training.simulator.drive import write_bag

_RATE, _START = 10, 1_700_000_000 * 10**9
_NORMAL_SECONDS = 6.0


def _episodes(actions: list[str], seconds: float) -> list[Episode]:
    script = [NORMAL_DRIVING, *(each for action in actions for each in (action, NORMAL_DRIVING))]
    ends = np.cumsum([_NORMAL_SECONDS if action == NORMAL_DRIVING else seconds for action in script]).tolist()
    return list(map(Episode, [0.0, *ends], ends, script))


def _records(episodes: list[Episode], stills: dict[str, list[str]]) -> Iterator[tuple[int, str, object]]:
    types, files = standard_types().types, {action: itertools.cycle(paths) for action, paths in stills.items()}
    for start, end, action in episodes:
        for tick in range(round(start * _RATE), round(end * _RATE)):
            now, jpeg = _START + tick * 10**9 // _RATE, np.fromfile(next(files[action]), np.uint8)
            header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](*divmod(now, 10**9)), "cabin")
            pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
            layout = (*pixels.shape[:2], "bgr8", 0, pixels[0].size)
            yield now, "/cabin/side/image_raw", types["sensor_msgs/msg/Image"](header, *layout, pixels.ravel())
            yield now, "/cabin/front/image_raw/compressed", types["sensor_msgs/msg/CompressedImage"](header, "", jpeg)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="MANIFEST")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--split", choices=SPLITS, default="test")
    parser.add_argument("--actions", nargs="+", help="default: all of the driver's")
    parser.add_argument("--seconds", type=float, default=12.0, help="of each action (default: 12)")
    arguments = parser.parse_args()
    drivers: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in read_manifest(arguments.data).split(arguments.split):
        drivers[row.driver][row.action].append(row.path)
    for driver, stills in drivers.items():
        actions = [action for action in arguments.actions or stills if action in stills and action != NORMAL_DRIVING]
        episodes = _episodes(actions, arguments.seconds)
        with atomic_folder(arguments.out / driver) as draft:
            write_bag(draft, _records(episodes, stills), episodes)


if __name__ == "__main__":
    main()
