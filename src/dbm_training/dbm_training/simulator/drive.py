"""Writes a labelled drive as a ROS 2 bag: one driver in one cabin, filmed without a break."""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array, Size
from dbm_perception.atomic import atomic_folder
from dbm_perception.errors import DbmError
from dbm_perception.progress import progress
from dbm_perception.replay.bag_writer import bag_writer
from dbm_perception.replay.decoding import standard_types
from dbm_perception.replay.labels import LABELS_NAME
from dbm_perception.tables import write_table
from dbm_training.simulator.behaviour.motion import Motion
from dbm_training.simulator.behaviour.script import Episode, complete_script, random_script, speeds
from dbm_training.simulator.graphics.lighting import Lighting
from dbm_training.simulator.graphics.renderer import shared_renderer
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.scene import FRAME_SIZE, Scene, View, encode_jpeg
from dbm_training.simulator.vehicle.cameras import DEFAULT_CAMERAS, check_cameras

SPEED_TOPIC = "/vehicle/speed"
_SPEED_RATE = 10.0
_START_NANOSECONDS = 1_700_000_000 * 10**9  # fixed, so that a seed always gives the same bag
_IMAGE, _TWIST = "sensor_msgs/msg/CompressedImage", "geometry_msgs/msg/TwistStamped"

Record = tuple[int, str, Any]  # nanoseconds, topic, message


def camera_topic(camera: str) -> str:
    return f"/cabin/{camera}/image_raw/compressed"


def write_drive(
    out: Path,
    *,
    seconds: float,
    seed: int,
    rate: float = 10,
    cameras: Sequence[str] = DEFAULT_CAMERAS,
    size: Size = FRAME_SIZE,
    script: Sequence[tuple[float, float, str]] | None = None,
    dropouts: Mapping[str, tuple[float, float]] | None = None,
    night: bool = False,
    jpeg_quality: int = 80,
) -> Path:
    """Writes the bag folder `out`, with `labels.csv` in it, and returns it.

    A script lists (start, end, action) in seconds, and the rest is normal driving. A scripted drive stays
    above 50 km/h, so that its alerts do not depend on the seed. A camera is silent during its dropout.
    """
    dropouts = dropouts or {}
    check_cameras(cameras)
    _check_dropouts(dropouts, cameras)
    if not (0 < seconds < math.inf and 0 < rate < math.inf and min(size) > 0 and seed >= 0):
        raise DbmError("seconds, rate and size must be above 0, and the seed 0 or more")
    if not 1 <= jpeg_quality <= 100:
        raise DbmError(f"the JPEG quality must be from 1 to 100, not {jpeg_quality}")

    # Separate streams, so that another script or length keeps the driver and the cabin.
    looks, events, traffic = np.random.default_rng(seed).spawn(3)
    episodes = random_script(events, seconds) if script is None else complete_script(script, seconds)
    with atomic_folder(out) as draft:
        pictures = _film(looks, events, episodes, _ticks(seconds, rate), cameras, size, night=night)
        frames = (
            _image_record(time, camera, encode_jpeg(picture, jpeg_quality))
            for time, camera, picture in pictures
            if not (camera in dropouts and dropouts[camera][0] <= time < dropouts[camera][1])
        )
        times = _ticks(seconds, _SPEED_RATE)
        speed = map(_speed_record, times, speeds(traffic, times, stop_and_go=script is None))
        write_bag(draft, heapq.merge(speed, frames, key=lambda record: record[0]), episodes)
    return out


def _check_dropouts(dropouts: Mapping[str, tuple[float, float]], cameras: Sequence[str]) -> None:
    for camera, (start, end) in dropouts.items():
        if camera not in cameras:
            raise DbmError(f"the dropout's camera '{camera}' is none of {', '.join(cameras)}")
        if not start < end:
            raise DbmError(f"the dropout of '{camera}' must end after it starts")


def _ticks(seconds: float, rate: float) -> Array:
    times = np.arange(math.ceil(seconds * rate)) / rate
    return times[times < seconds]


def _film(
    looks: Generator,
    events: Generator,
    episodes: Sequence[Episode],
    times: Array,
    cameras: Sequence[str],
    size: Size,
    *,
    night: bool,
) -> Iterator[tuple[float, str, Array]]:
    renderer = shared_renderer()
    scene, lighting = Scene(looks, Body(looks), night=night), Lighting.sample(looks, night=night)
    views = {camera: View.sample(looks, camera, scene.layout, night=night) for camera in cameras}
    motion = Motion(events, episodes, scene.body, scene.layout)
    for time in progress(times.tolist(), "moments"):
        renderer.load(scene.meshes(motion.at(time)), lighting)
        for camera, view in views.items():
            yield time, camera, view.film(renderer, looks, size)


def _stamped(time: float, topic: str, kind: str, frame_id: str, **fields: Any) -> Record:
    nanoseconds = _START_NANOSECONDS + round(time * 1e9)
    stamp = standard_types().types["builtin_interfaces/msg/Time"](*divmod(nanoseconds, 10**9))
    header = standard_types().types["std_msgs/msg/Header"](stamp, frame_id)
    return nanoseconds, topic, standard_types().types[kind](header=header, **fields)


def _image_record(time: float, camera: str, jpeg: bytes) -> Record:
    return _stamped(time, camera_topic(camera), _IMAGE, camera, format="jpeg", data=np.frombuffer(jpeg, np.uint8))


def _speed_record(time: float, speed: float) -> Record:
    vector3 = standard_types().types["geometry_msgs/msg/Vector3"]
    twist = standard_types().types["geometry_msgs/msg/Twist"](vector3(speed, 0.0, 0.0), vector3(0.0, 0.0, 0.0))
    return _stamped(time, SPEED_TOPIC, _TWIST, "base_link", twist=twist)


def write_bag(folder: Path, records: Iterable[Record], episodes: Sequence[Episode]) -> None:
    """Into an empty folder, with the labels."""
    folder.rmdir()  # the writer insists on making it
    with bag_writer(folder, standard_types()) as write:
        for nanoseconds, topic, message in records:
            kind = message.__msgtype__
            write(topic, kind, nanoseconds, bytes(standard_types().serialize_cdr(message, kind)))
    rows = ((f"{start:.3f}", f"{end:.3f}", action) for start, end, action in episodes)
    write_table(folder / LABELS_NAME, Episode._fields, rows)
