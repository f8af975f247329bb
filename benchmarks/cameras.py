"""Cameras that cost a benchmark almost no CPU: their messages are serialised beforehand."""

import struct
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from rclpy.node import Node

from dbm_perception.camera import IMAGE_TYPES
from dbm_perception.errors import DbmError
from dbm_perception.replay.bag import open_bag
from dbm_perception.ros.topic_follower import message_class

# CDR: four bytes of encapsulation, and then the header, which begins with the stamp.
_STAMP, _STAMP_OFFSET = struct.Struct("<iI"), 4


@dataclass
class Clip:
    message_type: Any
    frames: list[bytes]
    """Serialised messages."""
    rate: float
    """Frames a second."""


def read_clips(path: Path, max_frames: int) -> list[Clip]:
    """The start of each camera topic of a bag."""
    clips = []
    with open_bag(path) as bag:
        for topic, type_name in bag.topics.items():
            messages = list(islice(bag.messages([topic]), max_frames)) if type_name in IMAGE_TYPES else []
            times = sorted({received for _, received, _ in messages})
            if len(times) > 1:
                rate = (len(times) - 1) / (times[-1] - times[0]) * 1e9
                clips.append(Clip(message_class(type_name), [data for _, _, data in messages], rate))
    if not clips:
        raise DbmError(f"bag {path} has no camera topic with two frames or more")
    return clips


class CameraPublisher:
    """Loops over `frames`, stamped by `clock` (nanoseconds), while the node spins. Both may be replaced at any time."""

    def __init__(self, node: Node, topic: str, clip: Clip) -> None:
        self.clip = clip
        self.frames: Sequence[bytes] = clip.frames
        self.clock: Callable[[], int] = time.time_ns
        self.sent = 0
        self._publisher = node.create_publisher(clip.message_type, topic, 2)
        node.create_timer(1 / clip.rate, self._publish)

    def _publish(self) -> None:
        if self.frames:
            frame = memoryview(self.frames[self.sent % len(self.frames)])
            stamp = _STAMP.pack(*divmod(self.clock(), 10**9))
            self._publisher.publish(b"".join((frame[:_STAMP_OFFSET], stamp, frame[_STAMP_OFFSET + _STAMP.size :])))
            self.sent += 1
