"""100-Driver, on its publishers' driver splits."""

import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import DRIVER_100_ACTIONS
from dbm_training.data.importers.files import PICTURE_SUFFIXES, present
from dbm_training.data.importers.names import slug
from dbm_training.data.manifest import SPLITS, Sample, require_no_leak

CAMERAS = (1, 2, 3, 4)
_LISTS = "Traditional-setting"
_ROW = re.compile(r"\d+\s+(?P<file>C(?P<number>\d+)_[^/]+/(?P<driver>P\d+)_[^/]+?)\s+(?P<label>\d+)")
_log = logging.getLogger(__name__)


def _lists_folder(folder: Path) -> Path:
    for candidate in (folder / "data-splits" / _LISTS, folder / _LISTS, folder):
        if any(candidate.glob("*/Cam?/[DN]?_*.txt")):
            return candidate
    raise DbmError(f"{folder} has no data-splits/{_LISTS}: give --splits, a copy of Shenqishaonv/100-Driver-Source")


def _pictures_folder(source: Path, time: str) -> Path:
    found = [folder for folder in source.iterdir() if folder.name.lower().startswith(time) and folder.is_dir()]
    if len(found) != 1:
        raise DbmError(f"{source} has {len(found)} folders named {time.title()}*: name one with --{time}-folder")
    return found[0]


def _listed(table: Path, pictures: Path, view: str, split: str) -> Iterator[Sample]:
    folder = str(pictures)
    for line, text in enumerate(table.read_text(encoding="utf-8-sig", errors="replace").splitlines(), 1):
        if not text.strip():
            continue
        row = _ROW.fullmatch(text.strip())
        # Lists made by sorting the folder names have other labels, and would give wrong actions silently.
        if not row or not int(row["number"]) == int(row["label"]) + 1 <= len(DRIVER_100_ACTIONS):
            raise DbmError(f"{table}, line {line}: not `index, C<n>_Class/P<driver>_name.jpg, label n - 1`")
        if row["file"].lower().endswith(PICTURE_SUFFIXES):  # the lists name three stray .tmp files
            action = DRIVER_100_ACTIONS[int(row["label"])]
            yield Sample(os.path.join(folder, row["file"]), action, view, slug(row["driver"]), split)


def _without_shared_drivers(samples: Sequence[Sample]) -> list[Sample]:
    """A driver keeps only the most held-out of their splits, so the official test sets stay as they are."""
    rank: dict[str, int] = {}
    for sample in samples:
        rank[sample.driver] = max(rank.get(sample.driver, 0), SPLITS.index(sample.split))
    kept = [sample for sample in samples if sample.split == SPLITS[rank[sample.driver]]]
    if len(kept) < len(samples):
        _log.warning(
            "Left out %s train and val pictures of drivers who are held out at the other time of day",
            f"{len(samples) - len(kept):,}",
        )
    return kept


def import_driver_100(
    source: Path, lists: Path, times: Mapping[str, Path | None], cameras: Sequence[int], skip_missing: bool
) -> list[Sample]:
    """`times` holds `day`, `night` or both, each with its pictures' folder, or None to look for that in `source`."""
    lists, samples = _lists_folder(lists), []
    for time, given in times.items():
        pictures, letter = given or _pictures_folder(source, time), time[0]
        part: list[Sample] = []
        for camera in sorted(set(cameras)):
            # Together, day and night are one view, or leaving a camera out would keep half of it in.
            view = f"{letter}{camera}" if len(times) == 1 else f"cam{camera}"
            for split in SPLITS:
                table = lists / time.title() / f"Cam{camera}" / f"{letter.upper()}{camera}_{split}.txt"
                part += _listed(table, pictures / f"Cam{camera}", view, split)
        require_no_leak(part)
        samples += part
    return present(_without_shared_drivers(samples), skip_missing)
