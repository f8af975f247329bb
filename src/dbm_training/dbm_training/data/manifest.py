"""The manifest: a CSV with `path,action,view,driver,split` and the optional `moment` and `recording`."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import BUILT_IN_KINDS
from dbm_perception.tables import read_table

COLUMNS = ("path", "action", "view", "driver", "split")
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


def _name(cell: str) -> str:
    """Letter case and spaces tell no two names apart: `P01` in train and `p01` in test is a leak."""
    return sys.intern(re.sub(r"\s+", "_", cell.lower()))


def _existing_file(table: Path, line: int, cell: str) -> str:
    file = os.path.normpath(os.path.join(table.parent, cell.replace("\\", "/")))
    if not os.path.isfile(file):
        raise DbmError(f"{table}, line {line}: there is no file {file}")
    return file


def _samples(path: Path) -> Iterator[tuple[int, Sample]]:
    for line, row in read_table(path, COLUMNS):
        action, view, driver, split = (_name(row[column]) for column in COLUMNS[1:])
        split = _SPLIT_SPELLINGS.get(split, split)
        if split not in SPLITS:
            raise DbmError(f"{path}, line {line}: the split '{row['split']}' is none of {', '.join(SPLITS)}")
        file = _existing_file(path, line, row["path"])
        yield line, Sample(file, action, view, driver, split, row.get("moment", ""), sys.intern(row.get("recording", "")))


def read_manifest(path: Path) -> Dataset:
    split_of: dict[str, str] = {}
    by_file: dict[str, Sample] = {}
    for line, sample in _samples(path):
        first_split = split_of.setdefault(sample.driver, sample.split)
        if first_split != sample.split:
            raise DbmError(
                f"{path}, line {line}: driver '{sample.driver}' is in two splits, {first_split} and {sample.split}"
            )
        if by_file.setdefault(sample.path, sample) != sample:
            raise DbmError(f"{path}, line {line}: {sample.path} is listed before with other values")
    if not by_file:
        raise DbmError(f"{path} has no rows")
    return Dataset(list(by_file.values()))


def read_picture_list(path: Path) -> list[str]:
    """A CSV with a `path` column."""
    return [_existing_file(path, line, row["path"]) for line, row in read_table(path, ["path"])]
