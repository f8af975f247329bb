"""Passing over frames that come faster than a small computer should classify them."""

import math


class RateLimit:
    def __init__(self, max_rate: float) -> None:
        """In frames a second; 0 for no limit."""
        self._period = 1 / max_rate if max_rate else 0.0
        self._due = -math.inf

    def admits(self, steady: float) -> bool:
        if steady < self._due:
            return False
        # Half a period of slack, so that a camera at just this rate loses no frame to jitter.
        self._due = max(self._due + self._period, steady + self._period / 2)
        return True
