"""The two ways in which the alert table counts time."""

from collections import deque

_ROUNDING = 1e-6


class Episode:
    """How long something has gone on. A short gap resets nothing; time that is not reported pauses it."""

    def __init__(self, max_gap: float) -> None:
        self._max_gap = max_gap
        self._gap = 0.0
        self.seconds = 0.0

    def extend(self, seconds: float, head_start: float = 0.0) -> None:
        """`head_start` is how long it had gone on before it was noticed."""
        self.seconds += seconds + (self._gap if self.seconds else head_start)
        self._gap = 0.0

    def interrupt(self, seconds: float) -> None:
        self._gap += seconds
        if self._gap >= self._max_gap - _ROUNDING:
            self.reset()

    def reset(self) -> None:
        self.seconds = self._gap = 0.0

    def lasted(self, seconds: float) -> bool:
        return self.seconds >= seconds - _ROUNDING


class Window:
    """How much of the last `length` seconds something took."""

    def __init__(self, length: float) -> None:
        self._length = length
        self._now = 0.0
        self._spans: deque[list[float]] = deque()

    def advance(self, seconds: float, happening: bool, lag: float = 0.0) -> None:
        """If it has just begun or ended, that was noticed `lag` seconds late."""
        start, self._now = self._now, self._now + seconds
        last = self._spans[-1] if self._spans else None
        if last and last[1] == start:
            last[1] = self._now if happening else max(last[0], start - lag)
        elif happening:
            self._spans.append([max(start - lag, last[1]) if last else start - lag, self._now])
        while self._spans and self._spans[0][1] <= self._now - self._length:
            self._spans.popleft()

    def reset(self) -> None:
        self._spans.clear()

    def holds(self, seconds: float) -> bool:
        oldest = self._now - self._length
        return sum(end - max(start, oldest) for start, end in self._spans) >= seconds - _ROUNDING
