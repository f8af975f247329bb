"""Splitting by driver, for sources that bring no splits."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from dbm_perception.errors import DbmError
from dbm_training.data.manifest import Sample

_HELD_OUT_SHARE = 0.18


@dataclass(frozen=True)
class HeldOut:
    """The drivers that the user chose. Where `val` or `test` is None, it is drawn from the others."""

    val: Sequence[str] | None = None
    test: Sequence[str] | None = None
    seed: int = 0

    @property
    def chosen(self) -> list[str]:
        return [*(self.val or ()), *(self.test or ())]

    def _splits(self, drivers: Collection[str]) -> dict[str, str]:
        for driver in self.chosen:
            if driver not in drivers:
                raise DbmError(f"the source has no driver '{driver}' (it has {', '.join(sorted(drivers))})")
            if driver in (self.val or ()) and driver in (self.test or ()):
                raise DbmError(f"driver '{driver}' is given for both val and test")
        if len(drivers) == 1 and self.val is None and self.test is None:
            return dict.fromkeys(drivers, "test")
        # A hash, as no library promises the same shuffle in its next release.
        free = sorted(
            set(drivers) - set(self.chosen), key=lambda name: hashlib.sha256(f"{self.seed} {name}".encode()).digest()
        )
        splits = dict.fromkeys(drivers, "train")
        for split, names in (("val", self.val), ("test", self.test)):
            if names is None:
                count = max(0, min(max(1, round(len(drivers) * _HELD_OUT_SHARE)), len(free) - 1))
                names, free = free[:count], free[count:]
            splits |= dict.fromkeys(names, split)
        return splits

    def split(self, samples: Sequence[Sample]) -> list[Sample]:
        splits = self._splits({sample.driver for sample in samples})
        return [replace(sample, split=splits[sample.driver]) for sample in samples]
