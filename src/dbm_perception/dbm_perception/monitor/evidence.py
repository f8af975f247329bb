"""Whether a fused distribution says enough to decide on."""

import math

from dbm_perception.arrays import Array
from dbm_perception.model.probability import flatness
from dbm_perception.monitor.fusion import MAX_FLATNESS


class EvidenceTest:
    def __init__(self, gap: float) -> None:
        self._gap = gap
        self._last: Array | None = None
        self._last_at = -math.inf

    def of(self, views: Array, fused: Array | None, now: float) -> Array | None:
        """Views disagree for a moment whenever one sees a change first: the last evidence then stands in."""
        if fused is not None and flatness(fused) <= MAX_FLATNESS:
            self._last, self._last_at = fused, now
        elif fused is None or flatness(views).min() > MAX_FLATNESS or now - self._last_at >= self._gap:
            self._last = None
        return self._last
