"""Writing an MCAP bag without ROS."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import TypeAlias

from rosbags.interfaces import Connection
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys.store import Typestore

WriteMessage: TypeAlias = Callable[[str, str, int, bytes], None]
"""Takes the topic, the type's name, the receive time in nanoseconds and the serialised message."""


@contextmanager
def bag_writer(folder: Path, types: Typestore) -> Iterator[WriteMessage]:
    """The bag is finished however the block ends, so an interruption keeps what was written."""
    writer = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)

    @cache
    def connection(topic: str, type_name: str) -> Connection:
        return writer.add_connection(topic, type_name, typestore=types)

    writer.open()
    with closing(writer):
        yield lambda topic, type_name, received, data: writer.write(connection(topic, type_name), received, data)
