"""Labelled bags, from `dbm record` or from ordinary drives, as pictures and manifest rows."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.camera.geometry import shrink
from dbm_perception.camera.health import blockage
from dbm_perception.errors import DbmError
from dbm_perception.replay.bag import Bag, open_bag
from dbm_perception.replay.cabin import Cabin
from dbm_perception.replay.labels import Label, Labels, overhang_notes
from dbm_perception.replay.pictures import jpeg, picture_in
from dbm_perception.replay.storage import Message
from dbm_training.data.importers.names import slug
from dbm_training.data.manifest import Sample

_SAME_INSTANT = 50_000_000
"""Nanoseconds between the arrivals of frames that count as one moment."""
_ENLARGEMENT = 2
"""Of the model's input, which leaves detail for augmentation and for a larger network."""
_JPEG_QUALITY = 95
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sampling:
    rate: float = 2.0
    """Pictures a second from each camera."""
    margin: float = 0.5
    """Seconds left out at both ends of a label, where the driver is between two actions."""
    driver: str = "driver"
    """For labels that name none."""


def _instants(bag: Bag, topics: set[str], labels: Labels, sampling: Sampling) -> Iterator[tuple[Label, list[Message]]]:
    """For each tick of the rate, every camera's nearest frame; the nearest of all comes first."""

    def ticks(message: Message) -> float:
        return bag.seconds(message.received) * sampling.rate

    def distance(message: Message) -> float:
        return abs(ticks(message) - round(ticks(message)))

    def place(message: Message) -> tuple[int, Label | None]:
        time = bag.seconds(message.received)
        label = labels.at(time)
        is_clear = label and label.start + sampling.margin <= time <= label.end - sampling.margin
        return round(ticks(message)), label if is_clear else None

    for (_, label), messages in groupby(bag.messages(topics), place):
        if label:
            nearest: dict[str, Message] = {}
            for message in messages:
                nearest[message.topic] = min(nearest.get(message.topic, message), message, key=distance)
            yield label, sorted(nearest.values(), key=distance)


class _Pictures:
    """Gives no picture that the live pipeline would refuse as evidence."""

    def __init__(self, bag: Bag, cabin: Cabin) -> None:
        self._bag, self._cabin = bag, cabin
        self._previous: dict[str, Array] = {}
        self.left_out: Counter[str] = Counter()

    def usable(self, message: Message, camera: str) -> Array | None:
        width, height = size = self._cabin.manifest.preprocessing.size
        picture = picture_in(message, self._bag, self._cabin, camera, (_ENLARGEMENT * width, _ENLARGEMENT * height))
        if picture is None:
            problem = "damaged"
        elif blockage(shrink(picture, size)):
            problem = "covered or blinded"
        elif camera in self._previous and np.array_equal(picture, self._previous[camera]):
            problem = "repeated"
        else:
            self._previous[camera] = picture
            return picture
        self.left_out[f"{problem} frames of camera {camera}"] += 1
        return None


def import_bag(path: Path, recording: str, labels: Labels, cabin: Cabin, sampling: Sampling, out: Path) -> list[Sample]:
    """Writes the pictures under `out/recording`. All rows are train rows."""
    samples = []
    with open_bag(path) as bag:
        cabin, notes = cabin.fitted_to(bag)
        topics, pictures = {camera: cabin.topic(camera) for camera in cabin.cameras_in(bag)}, _Pictures(bag, cabin)
        for index, (label, messages) in enumerate(_instants(bag, set(topics.values()), labels, sampling)):
            usable = [
                (camera, message.received, picture)
                for message in messages
                for camera, topic in topics.items()
                if topic == message.topic and (picture := pictures.usable(message, camera)) is not None
            ]
            together = [camera for camera, received, _ in usable if abs(received - usable[0][1]) <= _SAME_INSTANT]
            for camera, received, picture in usable:
                file = out / recording / camera / f"{index:06}_{bag.seconds(received):.2f}s_{slug(label.action)}.jpg"
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(jpeg(picture, _JPEG_QUALITY))
                moment = f"{recording}/{index}" if len(together) > 1 and camera in together else ""
                driver = slug(label.driver or sampling.driver)
                samples.append(Sample(str(file), label.action, slug(camera), driver, "train", moment, recording))
        notes = [*bag.damage, *notes, *overhang_notes(labels, bag.seconds(bag.end))]
    notes += [f"left out {count} {what}" for what, count in pictures.left_out.items()]
    if lost := sorted({label.action for label in labels.spans} - {sample.action for sample in samples}):
        notes.append(f"no usable frame of {', '.join(lost)} lies {sampling.margin:g} s (--margin) inside a label")
    if not samples:
        raise DbmError(f"bag {path} gives no picture: {'; '.join(notes)}")
    for note in notes:
        _log.warning("%s: %s", path, note)
    return samples
