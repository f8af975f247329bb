"""ROS time, watched by a steady clock."""

from typing import NamedTuple

_MAX_FORWARD_JUMP = 2.0


class Tick(NamedTuple):
    seconds: float
    """To count towards alerts. Steady seconds while ROS time stands, so that monitoring lost is still raised."""
    stalled: bool
    jumped: bool


class ClockWatch:
    def __init__(self, stall_after: float) -> None:
        self._stall_after = stall_after
        self._previous: tuple[float, float] | None = None
        self._moved_at: float | None = None

    def tick(self, now: float, steady: float) -> Tick:
        before, steady_before = self._previous or (now, steady)
        self._previous = now, steady
        passed, steady_passed = now - before, steady - steady_before
        if passed or (now and self._moved_at is None):
            self._moved_at = steady
        if passed < 0 or passed > _MAX_FORWARD_JUMP:
            return Tick(0.0, stalled=False, jumped=True)
        stalled = self._moved_at is None or steady - self._moved_at > self._stall_after
        return Tick(steady_passed if stalled else passed, stalled, jumped=False)
