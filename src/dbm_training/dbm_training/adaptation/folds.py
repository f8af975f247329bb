"""Which frames judge an adaptation: never those of a driver or a recording that it was fitted on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dbm_training.calibration.features import at_most
from dbm_training.data.manifest import Dataset, Sample

_MAX_FITTED_FRAMES = 1600
_MAX_JUDGED_FRAMES = 1200


@dataclass(frozen=True)
class Plan:
    fitted: list[Sample]
    """What the final model is fitted on."""
    folds: list[list[Sample]]
    """Parts of `fitted`. Each is judged by a model that was fitted on the rest."""
    val: list[Sample]
    test: list[Sample]
    held_out: str
    """What the reported scores are from, in words; empty if nothing can be held out."""


def _balanced(rows: Sequence[Sample]) -> list[Sample]:
    """An ordinary drive is mostly normal driving, which must not crowd out the few frames of other actions."""
    by_action = defaultdict(list)
    for row in rows:
        by_action[row.action].append(row)
    return [row for own in by_action.values() for row in at_most(own, _MAX_FITTED_FRAMES // len(by_action), seed=0)]


def make_plan(data: Dataset, max_folds: int, of: int = 4) -> Plan:
    """Without val rows, the train rows are cut into at most `of` parts, of which `max_folds` are used."""
    fitted = _balanced(data.split("train"))
    val, test = (at_most(data.split(name), _MAX_JUDGED_FRAMES, seed=0) for name in ("val", "test"))
    held_out = "the test drivers" if test else "the val drivers" if val else ""
    for column in () if val else ("driver", "recording"):
        groups = sorted({getattr(row, column) for row in fitted})
        if len(groups) > 1:
            parts = [groups[index::of] for index in range(min(max_folds, len(groups)))]
            folds = [[row for row in fitted if getattr(row, column) in part] for part in parts]
            return Plan(fitted, folds, val, test, held_out or f"{column}s that were left out of the fit")
    return Plan(fitted, [], val, test, held_out)
