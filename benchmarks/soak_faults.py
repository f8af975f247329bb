"""What the soak does to a camera."""

import itertools
import random
import time
from array import array
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from cameras import CameraPublisher
from rclpy.serialization import deserialize_message, serialize_message

_HOUR = 3600 * 10**9


def _altered(camera: CameraPublisher, alter: Callable[[Any], bytes]) -> bytes:
    message = deserialize_message(camera.clip.frames[0], camera.clip.message_type)
    message.data = array("B", alter(message))
    return bytes(serialize_message(message))


def _black(message: Any) -> bytes:
    if hasattr(message, "encoding"):
        return bytes(len(message.data))
    return cv2.imencode(".jpg", np.zeros((240, 320), np.uint8))[1].tobytes()


def stop(camera: CameraPublisher, chance: random.Random) -> None:
    camera.frames = []


def cover(camera: CameraPublisher, chance: random.Random) -> None:
    camera.frames = [_altered(camera, _black)]


def freeze(camera: CameraPublisher, chance: random.Random) -> None:
    camera.frames = [chance.choice(camera.clip.frames)]


def cut_frames(camera: CameraPublisher, chance: random.Random) -> None:
    def cut(message: Any) -> bytes:
        return bytes(message.data[: chance.randrange(len(message.data) - 2)])

    camera.frames = [_altered(camera, cut) for _ in range(3)]


def odd_stamps(camera: CameraPublisher, chance: random.Random) -> None:
    clocks: list[Callable[[], int]] = [
        lambda: 0,
        itertools.count(time.time_ns(), -(10**8)).__next__,
        lambda: time.time_ns() + _HOUR,
        lambda: time.time_ns() - 9 * 10**8,
    ]
    camera.clock = chance.choice(clocks)


def heal(camera: CameraPublisher) -> None:
    camera.frames, camera.clock = camera.clip.frames, time.time_ns


CAMERA_FAULTS = {"stops": stop, "covered": cover, "frozen": freeze, "bad frames": cut_frames, "odd stamps": odd_stamps}
