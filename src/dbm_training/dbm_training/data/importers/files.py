"""Finding a source's files."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from dbm_perception.errors import DbmError
from dbm_training.data.manifest import Sample

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png")
_log = logging.getLogger(__name__)


def files_under(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """In a fixed order, through links, and without the hidden files that archives and notebooks leave."""

    def walk(parent: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
        if parent.resolve() in ancestors:
            return
        for entry in sorted(os.scandir(parent), key=lambda entry: entry.name):
            if entry.name.startswith("."):
                continue
            if entry.is_dir():
                yield from walk(parent / entry.name, ancestors | {parent.resolve()})
            elif entry.name.lower().endswith(suffixes) and entry.is_file():
                yield parent / entry.name

    return walk(folder, frozenset())


def report_missing(missing: Sequence[str], what: str, skip: bool) -> None:
    """Half a download should not pass for the whole data set."""
    if missing and not skip:
        raise DbmError(f"{what} missing: {len(missing):,}, the first being {missing[0]} (--skip-missing goes on)")
    if missing:
        _log.warning("Left out, as missing: %s %s", f"{len(missing):,}", what)


def present(samples: Sequence[Sample], skip_missing: bool) -> list[Sample]:
    missing = [sample.path for sample in samples if not os.path.isfile(sample.path)]
    report_missing(missing, "listed pictures", skip_missing)
    absent = set(missing)
    return [sample for sample in samples if sample.path not in absent]
