"""One storage file of a bag, whichever way it is read."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rosbags.rosbag2 import Reader


class Message(NamedTuple):
    topic: str
    received: int
    """Nanoseconds."""
    data: bytes


class MessageType(NamedTuple):
    name: str
    definition: str = ""
    """As .msg or IDL text. SQLite bags from before ROS 2 Iron have none."""


@dataclass(frozen=True)
class Storage:
    types: dict[str, MessageType]
    """Of each topic that has messages."""
    start: int
    end: int
    messages: Callable[[Collection[str]], Iterator[Message]]
    cut_off: bool = False


def indexed_storage(reader: Reader) -> Storage:
    """A file that was closed properly."""

    def messages(topics: Collection[str]) -> Iterator[Message]:
        connections = [connection for connection in reader.connections if connection.topic in topics]
        for connection, received, data in reader.messages(connections) if connections else ():
            yield Message(connection.topic, received, bytes(data))

    types = {each.topic: MessageType(each.msgtype, each.msgdef.data) for each in reader.connections if each.msgcount}
    return Storage(types, reader.start_time, reader.end_time - 1, messages)
