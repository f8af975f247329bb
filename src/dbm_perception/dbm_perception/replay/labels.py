"""Labels files: `start,end,action` in seconds from a bag's start, with an optional `bag` and `driver`."""

import os
import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from dbm_perception.errors import DbmError
from dbm_perception.tables import read_table

LABELS_NAME = "labels.csv"
COLUMNS = ("start", "end", "action")
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d*[.,]?\d+|\d+[.,])(?:[eE][+-]?\d\d?)?)\s*s?")


class Label(NamedTuple):
    start: float
    end: float
    action: str
    driver: str = ""
    line: int = 0


class Labels:
    """One bag's labels, which do not overlap."""

    def __init__(self, labels: Iterable[Label] = ()) -> None:
        self.spans: list[Label] = []
        """In order, with neighbours that say the same joined."""
        for label in sorted(labels):
            last = self.spans[-1] if self.spans else None
            if last and (last.end, last.action, last.driver) == (label.start, label.action, label.driver):
                self.spans[-1] = last._replace(end=label.end)
            else:
                self.spans.append(label)
        self._starts = [label.start for label in self.spans]

    def at(self, time: float) -> Label | None:
        index = bisect_right(self._starts, time) - 1
        return self.spans[index] if index >= 0 and time < self.spans[index].end else None

    def seconds_within(self, start: float, end: float) -> float:
        return sum(max(0.0, min(end, label.end) - max(start, label.start)) for label in self.spans)


def _seconds(cell: str) -> float:
    match = _TIME.fullmatch(cell)
    if not match:
        raise DbmError(f"'{cell}' is not a time: write seconds (83.5) or minutes and seconds (1:23.5)")
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups())
    if (match[2] and seconds >= 60) or (match[1] and minutes >= 60):
        raise DbmError(f"'{cell}' is not a time: it has 60 or more after a colon")
    return round(3600 * hours + 60 * minutes + seconds, 9)


def _spelling(action: str) -> str:
    return re.sub(r"[\s_-]+", "_", action.lower())


def known_action(text: str, actions: Collection[str]) -> str:
    """The action that the text means, whatever its letter case and spaces."""
    by_spelling = {_spelling(action): action for action in actions}
    if _spelling(text) not in by_spelling:
        close = get_close_matches(_spelling(text), by_spelling, n=1)
        hint = f"did you mean '{by_spelling[close[0]]}'? If not, " if close else ""
        raise DbmError(f"unknown action '{text}'; {hint}declare it with --own-action")
    return by_spelling[_spelling(text)]


def _label(line: int, row: dict[str, str], actions: Collection[str]) -> Label:
    start, end = _seconds(row["start"]), _seconds(row["end"])
    if end <= start:
        raise DbmError(f"the end, {row['end']}, is not after the start, {row['start']}")
    return Label(start, end, known_action(row["action"], actions), row.get("driver", ""), line)


def _bags_named(cell: str, bags: Sequence[Path], folder: Path) -> list[Path]:
    """By a path from the labels file, or else by the last parts of the path, with or without the suffix."""
    cell = cell.replace("\\", "/").rstrip("/")
    whole = {bag: os.path.abspath(bag) for bag in bags}
    if exact := [bag for bag in bags if whole[bag] == os.path.abspath(folder / cell)]:
        return exact
    ending = re.compile(rf"/{re.escape(cell)}((\.mcap|\.db3)(\.zstd)?)?$", re.IGNORECASE)
    return [bag for bag in bags if ending.search(whole[bag])]


def read_labels(path: Path, bags: Sequence[Path], actions: Collection[str]) -> dict[Path, Labels]:
    """The labels of each of these bags. Rows that name another bag are left out."""
    found: dict[Path, list[Label]] = {bag: [] for bag in bags}
    owners: dict[str, Sequence[Path]] = {"": bags}
    for line, row in read_table(path, COLUMNS):
        name = row.get("bag", "")
        if name not in owners:
            owners[name] = _bags_named(name, bags, path.parent)
        try:
            if len(owners[name]) > 1:
                raise DbmError(f"the row fits both {owners[name][0]} and {owners[name][1]}: name one in a `bag` column")
            for bag in owners[name]:
                found[bag].append(_label(line, row, actions))
        except DbmError as error:
            raise DbmError(f"{path}, line {line}: {error}") from error
    if len(owners) > 1 and not any(found.values()):
        raise DbmError(f"{path} has no row for {bags[0]}: its `bag` column names {', '.join(filter(None, owners))}")
    for labels in found.values():
        for first, second in pairwise(sorted(labels)):
            if second.start < first.end:
                raise DbmError(
                    f"{path}, line {second.line}: '{second.action}' from {second.start:g} s overlaps "
                    f"'{first.action}' in line {first.line}, which ends at {first.end:g} s"
                )
    return {bag: Labels(labels) for bag, labels in found.items()}


def own_labels(bag: Path, actions: Collection[str]) -> Labels:
    """Those in the bag's folder, if there are any."""
    return read_labels(bag / LABELS_NAME, [bag], actions)[bag] if (bag / LABELS_NAME).is_file() else Labels()


def overhang_notes(labels: Labels, duration: float) -> list[str]:
    late = [label for label in labels.spans if label.end > duration + 1]
    if not late:
        return []
    return [f"the labels go on to {late[-1].end:g} s, from line {late[0].line}, but the bag ends at {duration:.1f} s"]
