"""The configuration, fitted to the topics of one bag."""

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from dbm_perception.camera import IMAGE_TYPES
from dbm_perception.config_file import load_config
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import BUILT_IN_KINDS, Kind
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import ModelManifest
from dbm_perception.replay.bag import Bag
from dbm_perception.settings import CameraSettings, Settings

_NO_CAMERA = re.compile(r"depth|/debug_image/", re.IGNORECASE)
_NO_NAME = re.compile(r"image(_.*)?|compressed|color|rgb")


@dataclass(frozen=True)
class Cabin:
    monitor: Settings
    cameras: dict[str, Settings]
    """For each camera, the settings of the classifier that serves it."""
    manifest: ModelManifest
    namespace: str = "/"
    is_default: bool = False
    """No parameter file was named, so a bag may bring other cameras."""

    @classmethod
    def load(cls, config: Path | None, model: Path | None, namespace: str = "/") -> "Cabin":
        loaded = load_config(config, model)
        served = {camera: settings for settings in loaded.classifiers.values() for camera in settings.cameras}
        cameras = {camera: served[camera] for camera in loaded.monitor.cameras}
        return cls(loaded.monitor, cameras, ModelFolder.open(loaded.monitor.model).manifest, namespace, not config)

    @property
    def kinds(self) -> dict[str, Kind]:
        """Of every action that a label may name, whether or not the model has it."""
        return {**BUILT_IN_KINDS, **self.monitor.kinds_for(self.manifest)}

    def camera(self, name: str) -> CameraSettings:
        return self.cameras[name].camera[name]

    def resolved(self, topic: str) -> str:
        return topic and posixpath.join(self.namespace, topic)

    def topic(self, camera: str) -> str:
        return self.resolved(self.camera(camera).topic)

    def cameras_in(self, bag: Bag) -> list[str]:
        return [name for name in self.cameras if bag.topics.get(self.topic(name)) in IMAGE_TYPES]

    def with_cameras(self, cameras: dict[str, CameraSettings]) -> "Cabin":
        changes = {"cameras": tuple(cameras), "camera": cameras}
        classifier = structs.replace(next(iter(self.cameras.values())), **changes)
        monitor = structs.replace(self.monitor, **changes)
        return replace(self, monitor=monitor, cameras=dict.fromkeys(cameras, classifier))

    def with_one_model(self) -> "Cabin":
        """Without the models of single cameras."""
        blocks = {name: structs.replace(self.camera(name), model="") for name in self.cameras}
        cameras = {name: structs.replace(each, camera=each.camera | blocks) for name, each in self.cameras.items()}
        return replace(self, cameras=cameras)

    def fitted_to(self, bag: Bag) -> tuple["Cabin", list[str]]:
        """With notes on what differs. Raises DbmError if the bag has none of the cameras."""
        bag.require_camera()
        missing = [name for name in self.cameras if name not in self.cameras_in(bag)]
        if missing and self.is_default and (topics := _camera_topics(bag)):
            configured = {self.topic(name): self.camera(name) for name in self.cameras}
            cameras = {
                name: configured.get(topic) or CameraSettings(topic=topic)
                for name, topic in zip(_camera_names(topics), topics, strict=True)
            }
            return self.with_cameras(cameras), [f"without --config, the bag's cameras are used: {', '.join(topics)}"]
        if len(missing) == len(self.cameras):
            wanted = ", ".join(map(self.topic, missing))
            raise DbmError(f"bag {bag.path} has none of the configured cameras ({wanted}); {bag.contents()}")
        return self, [f"camera {name} has no frames on {self.topic(name)}" for name in missing]


def _camera_topics(bag: Bag) -> list[str]:
    """A camera that was recorded both raw and compressed counts once."""
    images = [topic for topic, kind in bag.topics.items() if kind in IMAGE_TYPES and not _NO_CAMERA.search(topic)]
    return [topic for topic in images if not (topic.endswith("/compressed") and posixpath.dirname(topic) in images)]


def _camera_names(topics: Sequence[str]) -> list[str]:
    """`side` for /cabin/side/image_raw; the whole topic where such names would clash."""
    parts = [topic.strip("/").split("/") for topic in topics]
    short = [next((part for part in reversed(each) if not _NO_NAME.fullmatch(part)), "camera") for each in parts]
    return short if len(set(short)) == len(short) else ["_".join(each) for each in parts]


def bag_names(bags: Sequence[Path]) -> dict[Path, str]:
    """The bags' paths from the folder that holds them all."""
    whole = [os.path.abspath(bag) for bag in bags]
    for bag, path in zip(bags, whole, strict=True):
        if whole.count(path) > 1:
            raise DbmError(f"bag {bag} is given twice")
    root = os.path.commonpath([os.path.dirname(path) for path in whole])
    return {bag: os.path.relpath(path, root) for bag, path in zip(bags, whole, strict=True)}
