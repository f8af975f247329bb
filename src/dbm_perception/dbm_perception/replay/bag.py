"""Reading rosbag2 recordings without ROS: MCAP or SQLite, folders or bare files, split, compressed or cut off."""

import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePath

import zstandard
from rosbags.rosbag2 import Reader

from dbm_perception.camera import IMAGE_TYPES
from dbm_perception.errors import DbmError, one_line
from dbm_perception.replay.salvage import salvaged_storage
from dbm_perception.replay.storage import Message, Storage, indexed_storage
from dbm_perception.yaml_file import read_yaml

STORAGE_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")


class Bag:
    def __init__(self, path: Path, storages: dict[str, Storage], damage: list[str]) -> None:
        self.path = path
        self._storages = sorted((each for each in storages.items() if each[1].types), key=lambda each: each[1].start)
        self.types = {topic: kind for _, storage in self._storages for topic, kind in storage.types.items()}
        self.topics = {topic: kind.name for topic, kind in sorted(self.types.items())}
        """The type's name, for each topic that has messages."""
        self.start = min((storage.start for _, storage in self._storages), default=0)
        self.end = max((storage.end for _, storage in self._storages), default=0)
        """Like `start`, a receive time in nanoseconds."""
        self.damage = damage
        """What could not be read, in sentences. Reading the messages may add to it."""
        for name, storage in storages.items():
            if storage.cut_off:
                readable = f"up to {self.seconds(storage.end):.1f} s" if storage.types else "nowhere"
                damage.append(f"{name} is cut off or damaged, and can be read {readable}")

    def seconds(self, received: int) -> float:
        """From the bag's start."""
        return (received - self.start) / 1e9

    def contents(self) -> str:
        held = ", ".join(f"{topic} ({type_name})" for topic, type_name in self.topics.items())
        return "; ".join([f"it holds {held or 'nothing'}", *self.damage])

    def require_camera(self) -> None:
        if set(self.topics.values()).isdisjoint(IMAGE_TYPES):
            raise DbmError(f"bag {self.path} has no camera topic; {self.contents()}")

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        """Serialised, with times that never run backwards."""
        latest = self.start
        for name, storage in self._storages:
            try:
                for topic, received, data in storage.messages(topics):
                    latest = max(latest, received)
                    # No serialised message starts like this, so a bare file needs no metadata to say so.
                    compressed = data.startswith(zstandard.FRAME_HEADER)
                    yield Message(topic, latest, _decompressed(data) if compressed else data)
            except Exception as error:  # damaged bytes fail in whichever library meets them
                damage = f"{name} is damaged after {self.seconds(latest):.1f} s: {one_line(error)}"
                if damage not in self.damage:
                    self.damage.append(damage)


def _decompressed(data: bytes) -> bytes:
    return zstandard.ZstdDecompressor().decompressobj().decompress(data)


def _storage_files(path: Path, damage: list[str]) -> list[Path]:
    if not path.is_dir():
        return [path] if path.name.endswith(STORAGE_SUFFIXES) else []
    try:
        names = read_yaml(path / "metadata.yaml")["rosbag2_bagfile_information"]["relative_file_paths"]
        listed = [path / PurePath(name).name for name in names]
    except (DbmError, KeyError, TypeError):
        damage.append("metadata.yaml is missing or unreadable, so the recording may have been cut off")
        found = sorted(file for file in path.iterdir() if file.name.endswith(STORAGE_SUFFIXES))
        # A file is removed only once its compression is finished.
        return [file for file in found if file.with_suffix("") not in found]
    damage += [f"{file.name} is missing" for file in listed if not file.exists()]
    return [file for file in listed if file.exists()]


def _open_storage(file: Path, stack: ExitStack) -> Storage:
    def scratch() -> Path:
        return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dbm-bag-")))

    if file.suffix == ".zstd":
        packed, file = file, scratch() / file.stem
        with packed.open("rb") as source, file.open("wb") as target, suppress(zstandard.ZstdError):
            zstandard.ZstdDecompressor().copy_stream(source, target)
    log = file.with_name(f"{file.name}-wal")
    if log.exists() and log.stat().st_size:
        # The last messages are in SQLite's log. Reading it writes beside the database, so that is done on a copy.
        folder = scratch()
        shutil.copyfile(log, folder / log.name)
        return salvaged_storage(shutil.copyfile(file, folder / file.name))
    try:
        return indexed_storage(stack.enter_context(Reader(file)))
    except Exception:  # as above
        return salvaged_storage(file)


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    if not path.exists():
        raise DbmError(f"bag {path}: there is no such file or folder")
    damage: list[str] = []
    files = _storage_files(path, damage)
    if not files:
        raise DbmError(f"bag {path}: not a ROS 2 bag, as there is no .mcap or .db3 file")
    with ExitStack() as stack:
        yield Bag(path, {file.name: _open_storage(file, stack) for file in files}, damage)
