"""Alerts as spans of time."""

from dataclasses import dataclass

from dbm_perception.monitor.outputs import Alert, Cause, Level
from dbm_perception.monitor.policy import LEVELS


@dataclass
class AlertSpan:
    """Times are seconds from the bag's start."""

    level: Level
    cause: Cause
    action: str
    onset: float
    start: float
    end: float
    verdict: str = ""


class AlertLog:
    def __init__(self) -> None:
        self.shown: list[AlertSpan] = []
        """One for each level and cause that the alert topic would have shown."""
        self.episodes: list[AlertSpan] = []
        """What is scored: each warning, with whatever it escalates to, and each notice about the driver."""
        self._shown: AlertSpan | None = None
        self._open: dict[Level, AlertSpan] = {}

    def update(self, time: float, alert: Alert, clock_offset: float = 0.0) -> None:
        """`clock_offset` is the alert's clock minus `time`."""
        if not (alert.level or self._shown):
            return
        onset = min(time, max(0.0, alert.onset - clock_offset))
        if self._shown:
            self._shown.end = time
        if not alert.level:
            self._shown = None
        elif not self._shown or (self._shown.level, self._shown.cause) != (alert.level, alert.cause):
            self._shown = AlertSpan(alert.level, alert.cause, alert.action, onset, time, time)
            self.shown.append(self._shown)

        causes = [cause for cause in alert.active_causes if cause != Cause.MONITORING_LOST]
        active = {min(LEVELS[cause], Level.WARNING): cause for cause in reversed(causes)}
        for episode in self._open.values():
            episode.end = time
        self._open = {level: episode for level, episode in self._open.items() if level in active}
        for level, cause in active.items():
            if level not in self._open:
                # An alert tells only of its most urgent cause.
                action, began = (alert.action, onset) if cause == alert.cause else ("", time)
                self._open[level] = AlertSpan(level, cause, action, began, time, time)
                self.episodes.append(self._open[level])
