"""Folders that exist whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dbm_perception.errors import DbmError


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DbmError(f"{folder} already exists and is never overwritten: remove it or choose another name")


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """A folder to fill, which gets its final name only if the block ends without an error."""
    require_unused(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        draft = Path(scratch) / folder.name
        draft.mkdir()
        yield draft
        for file in draft.rglob("*"):
            if file.is_file():  # or a power loss could leave the name with empty files behind it
                with file.open("rb") as stream:
                    os.fsync(stream.fileno())
        draft.rename(folder)
