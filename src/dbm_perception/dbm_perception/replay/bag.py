"""Reading rosbag2 recordings, MCAP or SQLite, without ROS."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from rosbags.rosbag2 import Reader, ReaderError

from dbm_perception.errors import DbmError, one_line


class Bag:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.topics = {connection.topic: connection.msgtype for connection in reader.connections}
        """The type of each topic."""

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        """Topic, receive time in nanoseconds and serialised message, in the order of time."""
        connections = [connection for connection in self._reader.connections if connection.topic in topics]
        for connection, received, data in self._reader.messages(connections) if connections else ():
            yield connection.topic, received, bytes(data)


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    if not path.exists():
        raise DbmError(f"bag {path}: there is no such file or folder")
    try:
        with Reader(path) as reader:
            yield Bag(reader)
    except (ReaderError, FileNotFoundError) as error:
        raise DbmError(f"bag {path}: {one_line(error)}") from error
