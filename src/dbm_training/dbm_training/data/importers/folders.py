"""Pictures in folders whose names say what they show."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dbm_perception.errors import DbmError
from dbm_training.data.importers.files import PICTURE_SUFFIXES, files_under
from dbm_training.data.importers.names import Vocabulary, slug
from dbm_training.data.importers.splits import HeldOut
from dbm_training.data.manifest import Sample, split_named

UNKNOWN_DRIVER = "unknown"
_LEVELS = ("action", "driver", "view", "split", "recording")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layout:
    """What each level of folders names, such as `driver/action`. `*` skips a level, and a leading `**` any number."""

    levels: str = "action"
    view: str = "camera"
    driver_pattern: re.Pattern[str] | None = None
    """Finds the driver in a picture's path: its first group, or else the whole match."""

    def __post_init__(self) -> None:
        named = [level for level in self._levels if level != "*"]
        if "action" not in named or not set(named) <= set(_LEVELS) or len(set(named)) < len(named):
            raise DbmError(f"--layout {self.levels}: needs action, and may have {', '.join(_LEVELS[1:])} once, and *")
        if self.driver_pattern and "driver" in named:
            raise DbmError("give the driver either in --layout or with --driver-pattern")

    @property
    def _levels(self) -> list[str]:
        return self.levels.removeprefix("**/").strip("/").split("/")

    def sample(self, source: Path, file: Path) -> Sample:
        """The action is still the folder's name; driver and split are empty where the layout gives none."""
        folders, levels = file.parts[len(source.parts) : -1], self._levels
        if len(folders) < len(levels) or (len(folders) > len(levels) and not self.levels.startswith("**/")):
            raise DbmError(f"{file} does not lie in folders laid out as {self.levels}")
        names = dict(zip(levels, folders[-len(levels) :], strict=True))
        if self.driver_pattern:
            match = self.driver_pattern.search("/".join((*folders, file.name)))
            names["driver"] = match[min(1, self.driver_pattern.groups)] if match else ""
            if not names["driver"]:
                raise DbmError(f"--driver-pattern finds no driver in {file}")
        cells = {level: slug(name) for level, name in names.items() if level != "*"}
        split = split_named(names["split"], str(file.parent)) if "split" in names else ""
        view, driver, recording = cells.get("view", self.view), cells.get("driver", ""), cells.get("recording", "")
        return Sample(str(file), cells["action"], view, driver, split, recording=recording)


def labelled(samples: Sequence[Sample], vocabulary: Vocabulary, usual: Mapping[str, str] | None) -> list[Sample]:
    actions = vocabulary.actions({sample.action for sample in samples}, usual)
    return [replace(sample, action=actions[sample.action]) for sample in samples if sample.action in actions]


def pictures_in(source: Path, layout: Layout) -> list[Sample]:
    samples = [layout.sample(source, file) for file in files_under(source, PICTURE_SUFFIXES)]
    if not samples:
        raise DbmError(f"{source} holds no JPEG or PNG file")
    return samples


def with_splits(samples: Sequence[Sample], held_out: HeldOut, trust_splits: bool = False) -> list[Sample]:
    """Pictures of unknown people never go into two splits, unless someone vouches for the source's own."""
    has_drivers, has_splits = any(sample.driver for sample in samples), any(sample.split for sample in samples)
    if held_out.chosen and (has_splits or not has_drivers):
        raise DbmError("--val-drivers and --test-drivers need a source with driver ids and no splits of its own")
    if has_drivers:
        return list(samples) if has_splits else held_out.split(samples)
    if not has_splits:
        _log.warning("The source names no drivers, so all rows are test rows: fit for scoring, not for training")
        return [replace(sample, driver=UNKNOWN_DRIVER, split="test") for sample in samples]
    if not trust_splits:
        raise DbmError(
            "the source has splits but names no drivers, so one person may be in two: "
            "give --driver-pattern, or --trust-splits if you know that nobody is"
        )
    _log.warning("The source names no drivers, so nothing here shows that its splits hold different people")
    return [replace(sample, driver=f"{UNKNOWN_DRIVER}_{sample.split}") for sample in samples]
