"""The manifest: a CSV with `path,action,view,driver,split` and the optional `moment` and `recording`."""

import os
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from pathlib import Path

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import BUILT_IN_KINDS
from dbm_perception.tables import read_table, write_table

COLUMNS = ("path", "action", "view", "driver", "split")
_OPTIONAL_COLUMNS = ("moment", "recording")
SPLITS = ("train", "val", "test")
_SPLIT_SPELLINGS = {"training": "train", "valid": "val", "validation": "val", "testing": "test"}


@dataclass(frozen=True, slots=True)
class Sample:
    path: str
    action: str
    view: str
    driver: str
    split: str
    moment: str = ""
    """Equal for frames that different cameras took at the same instant."""
    recording: str = ""
    """Equal for frames of one continuous recording, which look alike."""


@dataclass(frozen=True)
class Dataset:
    samples: list[Sample]

    def split(self, name: str) -> list[Sample]:
        return [sample for sample in self.samples if sample.split == name]

    @property
    def actions(self) -> list[str]:
        """Built-in actions in their fixed order, so that models of the same actions can be fused."""
        present = {sample.action for sample in self.split("train")}
        return [action for action in BUILT_IN_KINDS if action in present] + sorted(present - set(BUILT_IN_KINDS))

    @property
    def views(self) -> list[str]:
        return sorted({sample.view for sample in self.split("train")})

    def require_trainable(self) -> None:
        for split in ("train", "val"):
            if not self.split(split):
                raise DbmError(f"the manifest has no '{split}' rows; training and calibration need other drivers each")
        actions = self.actions
        if len(actions) < 2:
            raise DbmError(f"the training rows hold only the action '{actions[0]}'; two or more are needed")
        for sample in self.samples:
            if sample.action not in actions:
                raise DbmError(f"the action '{sample.action}' is in the {sample.split} rows, but in no train row")


def plain_name(text: str) -> str:
    """Letter case, spaces and Unicode forms tell no two names apart: `P01` in train and `p01` in test is a leak."""
    return sys.intern("_".join(unicodedata.normalize("NFKC", text).lower().split()))


def split_named(text: str, place: str) -> str:
    split = _SPLIT_SPELLINGS.get(plain_name(text), plain_name(text))
    if split not in SPLITS:
        raise DbmError(f"{place}: the split '{text}' is none of {', '.join(SPLITS)}")
    return split


def _note_split(split_of: dict[str, str], sample: Sample, place: str) -> None:
    first_split = split_of.setdefault(sample.driver, sample.split)
    if first_split != sample.split:
        raise DbmError(f"{place}: driver '{sample.driver}' is in two splits, {first_split} and {sample.split}")


def require_no_leak(samples: Iterable[Sample]) -> None:
    split_of: dict[str, str] = {}
    for sample in samples:
        _note_split(split_of, sample, sample.path)


def _rows_with_files(table: Path, columns: Sequence[str]) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each row's place for error messages, the file that it names, and its cells."""
    folder = os.path.realpath(table.parent)  # so that `..` leaves a linked folder as it does for other programs
    for line, row in read_table(table, columns):
        place, file = f"{table}, line {line}", os.path.normpath(os.path.join(folder, row["path"].replace("\\", "/")))
        if not os.path.isfile(file):
            raise DbmError(f"{place}: there is no file {file}")
        yield place, file, row


def read_manifest(path: Path) -> Dataset:
    split_of: dict[str, str] = {}
    by_file: dict[str, Sample] = {}
    for place, file, row in _rows_with_files(path, COLUMNS):
        action, view, driver = (plain_name(row[column]) for column in ("action", "view", "driver"))
        moment, recording = (sys.intern(row.get(column, "")) for column in _OPTIONAL_COLUMNS)
        sample = Sample(file, action, view, driver, split_named(row["split"], place), moment, recording)
        _note_split(split_of, sample, place)
        if by_file.setdefault(file, sample) != sample:
            raise DbmError(f"{place}: {file} is listed before with other values")
    if not by_file:
        raise DbmError(f"{path} has no rows")
    return Dataset(list(by_file.values()))


def read_picture_list(path: Path) -> list[str]:
    """A CSV with a `path` column."""
    return [file for _, file, _ in _rows_with_files(path, ["path"])]


def require_new_file(path: Path) -> None:
    if os.path.lexists(path):
        raise DbmError(f"{path} already exists and is never overwritten: remove it or choose another name")


def _path_cells(samples: Iterable[Sample], folder: Path) -> Iterator[str]:
    relative = cache(lambda parent: os.path.relpath(os.path.realpath(parent), folder))
    for sample in samples:
        parent, name = os.path.split(sample.path)
        cell = os.path.normpath(os.path.join(relative(parent), name))
        if not cell.isprintable() or "\\" in cell:
            raise DbmError(f"a manifest cannot hold the file name {sample.path!r}: rename it")
        # A row that starts with `#` is a comment, and spaces are trimmed.
        yield cell if cell[0].isalnum() or cell[0] == "." else f"./{cell}"


def write_manifest(samples: Sequence[Sample], path: Path) -> None:
    """Whole or not at all, with the paths made relative to it."""
    require_new_file(path)
    require_no_leak(samples)
    columns = [*COLUMNS, *(name for name in _OPTIONAL_COLUMNS if any(map(attrgetter(name), samples)))]
    other_cells = attrgetter(*columns[1:])
    folder = path.parent.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=folder) as scratch:
        draft = Path(scratch) / path.name
        cells = zip(_path_cells(samples, folder), map(other_cells, samples), strict=True)
        write_table(draft, columns, ((file, *others) for file, others in cells))
        draft.rename(path)
