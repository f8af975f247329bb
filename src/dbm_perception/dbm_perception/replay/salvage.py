"""Storage files that a power loss has cut off: they have no index, so they are read from the front until they break."""

import io
import sqlite3
import struct
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import lz4.frame
import zstandard

from dbm_perception.replay.storage import Message, MessageType, Storage

_BREAKS = (EOFError, KeyError, ValueError, RuntimeError, struct.error, zstandard.ZstdError, sqlite3.DatabaseError)

_MCAP_MAGIC = b"\x89MCAP0\r\n"
_UNWRITTEN, _FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = 0, 2, 3, 4, 5, 6
_RECORD_HEAD, _MESSAGE_HEAD, _CHUNK_HEAD = struct.Struct("<BQ"), struct.Struct("<H4xQ8x"), struct.Struct("<28xI")
# Streaming decompressors, which give the first part of a chunk whose end is missing.
_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"": bytes,
    b"zstd": lambda data: zstandard.ZstdDecompressor().decompressobj().decompress(data),
    b"lz4": lambda data: lz4.frame.LZ4FrameDecompressor().decompress(data),
}


def _mcap_records(stream: BinaryIO, size: int) -> Iterator[tuple[int, bytes]]:
    while stream.tell() < size:
        opcode, length = _RECORD_HEAD.unpack(stream.read(_RECORD_HEAD.size))
        body = stream.read(min(length, size - stream.tell()))
        if opcode == _CHUNK:
            name_end = _CHUNK_HEAD.size + _CHUNK_HEAD.unpack_from(body)[0]
            records = _DECOMPRESSORS[body[_CHUNK_HEAD.size : name_end]](body[name_end + 8 :])
            yield from _mcap_records(io.BytesIO(records), len(records))
        if len(body) < length or opcode == _UNWRITTEN:
            raise EOFError
        yield opcode, body


def _strings(body: bytes, offset: int) -> Iterator[str]:
    while True:
        start = offset + 4
        offset = start + struct.unpack_from("<I", body, offset)[0]
        yield body[start:offset].decode()


def _scan_mcap(path: Path) -> Iterator[tuple[MessageType, Message]]:
    schemas = {0: MessageType("")}
    channels: dict[int, tuple[str, MessageType]] = {}
    with path.open("rb") as stream:
        if stream.read(len(_MCAP_MAGIC)) != _MCAP_MAGIC:
            raise EOFError
        for opcode, body in _mcap_records(stream, path.stat().st_size):
            if opcode == _SCHEMA:
                name, _, definition = islice(_strings(body, 2), 3)
                schemas[struct.unpack_from("<H", body)[0]] = MessageType(name, definition)
            elif opcode == _CHANNEL:
                channel, schema = struct.unpack_from("<HH", body)
                channels[channel] = next(_strings(body, 4)), schemas[schema]
            elif opcode == _MESSAGE:
                channel, received = _MESSAGE_HEAD.unpack_from(body)
                topic, message_type = channels[channel]
                yield message_type, Message(topic, received, body[_MESSAGE_HEAD.size :])
            elif opcode == _FOOTER:
                return
    raise EOFError


def _scan_sqlite(path: Path) -> Iterator[tuple[MessageType, Message]]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # or a file shorter than its header says is refused whole
        definitions: dict[str, str] = {}
        with suppress(sqlite3.DatabaseError):
            definitions.update(
                database.execute("SELECT topic_type, encoded_message_definition FROM message_definitions")
            )
        topics = {
            key: (topic, MessageType(name, definitions.get(name, "")))
            for key, topic, name in database.execute("SELECT id, name, type FROM topics")
        }
        for key, received, data in database.execute("SELECT topic_id, timestamp, data FROM messages ORDER BY id"):
            topic, message_type = topics[key]
            yield message_type, Message(topic, received, data)


def salvaged_storage(path: Path) -> Storage:
    scan = _scan_mcap if path.suffix == ".mcap" else _scan_sqlite
    types: dict[str, MessageType] = {}
    start, end, cut_off = 2**63, 0, True
    with suppress(*_BREAKS):
        for message_type, message in scan(path):
            types[message.topic] = message_type
            start, end = min(start, message.received), max(end, message.received)
        cut_off = False

    def messages(topics: Collection[str]) -> Iterator[Message]:
        with suppress(*_BREAKS):
            yield from (message for _, message in scan(path) if message.topic in topics)

    return Storage(types, start, end, messages, cut_off)
