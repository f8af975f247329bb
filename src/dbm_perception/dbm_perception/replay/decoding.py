"""Serialised messages to objects, with the types that the bag itself defines."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from rosbags.typesys import Stores, TypesysError, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from dbm_perception.errors import BadFrameError, DbmError, one_line
from dbm_perception.replay.storage import MessageType

_IDL_PART = re.compile(r"^={80}\nIDL: .*\n", re.MULTILINE)


@cache
def standard_types() -> Typestore:
    return get_typestore(Stores.ROS2_JAZZY)


def _types_for(kind: MessageType) -> Typestore:
    if kind.name in standard_types().types:
        return standard_types()
    if not kind.definition:
        raise DbmError(f"the bag does not define the type {kind.name}")
    store = get_typestore(Stores.EMPTY)
    try:
        if _IDL_PART.match(kind.definition):
            for part in _IDL_PART.split(kind.definition)[1:]:
                store.register(get_types_from_idl(part))
        else:
            store.register(get_types_from_msg(kind.definition, kind.name))
    except TypesysError as error:
        raise DbmError(f"the bag's definition of {kind.name} cannot be read") from error
    return store


@cache
def decoder(kind: MessageType) -> Callable[[bytes], Any]:
    """Raises DbmError for an unknown type. The function that it gives raises BadFrameError for damaged bytes."""
    store = _types_for(kind)

    def decode(data: bytes) -> Any:
        try:
            return store.deserialize_cdr(data, kind.name)
        except Exception as error:  # the generated code does not check before it reads
            raise BadFrameError(f"a {kind.name} message is damaged: {one_line(error)}") from error

    return decode
