"""The alert table of docs/alerts.md."""

from collections.abc import Mapping

from dbm_perception.model.actions import Kind
from dbm_perception.monitor.activity import Activity, Observation, activity_of
from dbm_perception.monitor.outputs import Alert, Cause, Level
from dbm_perception.monitor.settings import AlertSettings
from dbm_perception.monitor.speed import Band
from dbm_perception.monitor.timers import Episode, Window

# The most urgent first.
LEVELS = {
    Cause.UNRESPONSIVE: Level.CRITICAL,
    Cause.SLEEP: Level.WARNING,
    Cause.LONG_DISTRACTION: Level.WARNING,
    Cause.REPEATED_DISTRACTION: Level.WARNING,
    Cause.MONITORING_LOST: Level.NOTICE,
    Cause.HANDS_BUSY: Level.NOTICE,
}
_WARNINGS = [cause for cause, level in LEVELS.items() if level >= Level.WARNING]
_LOOKING_AWAY = (Activity.EYES_OFF_ROAD, Activity.SIDE_GLANCE)
_EYES_OFF_ROAD = (*_LOOKING_AWAY, Activity.SLEEPING)
_EYES_ON_ROAD = (Activity.ATTENTIVE, Activity.HANDS_BUSY)


def impossible_causes(actions: Mapping[str, Kind]) -> list[Cause]:
    """The alerts that a model with these actions can never raise."""
    visible = {activity_of(action, kind) for action, kind in actions.items()}
    needs = {
        Cause.LONG_DISTRACTION: _LOOKING_AWAY,
        Cause.REPEATED_DISTRACTION: _EYES_OFF_ROAD,
        Cause.HANDS_BUSY: (Activity.HANDS_BUSY,),
        Cause.SLEEP: (Activity.SLEEPING,),
        Cause.UNRESPONSIVE: _EYES_OFF_ROAD,
    }
    return [cause for cause, activities in needs.items() if visible.isdisjoint(activities)]


class AlertPolicy:
    def __init__(self, settings: AlertSettings) -> None:
        self._limits = settings
        self._eyes_off, self._eyes_on, self._hands_busy, self._asleep, self._blind, self._sighted = (
            Episode(settings.gap) for _ in range(6)
        )
        self._ignoring_warning = Episode(settings.gap)
        self._eyes_off_window, self._blind_window = Window(settings.window), Window(settings.window)
        self._active: dict[Cause, Alert] = {}

    def update(self, now: float, seconds: float, seen: Observation, band: Band, inhibited: bool = False) -> Alert:
        """The alert after `seconds` more of what was seen. `inhibited` excuses looking left and right."""
        self._count_blindness(seconds, seen.activity == Activity.UNKNOWN)
        # Unknown time pauses the driver's timers: it neither escalates a warning nor ends one.
        if seen.activity != Activity.UNKNOWN:
            self._count_driver(seconds, seen, band, excused=inhibited and seen.activity == Activity.SIDE_GLANCE)
        self._end_alerts(seen, band)
        for cause, elapsed in self._due(seen, band, inhibited).items():
            if cause not in self._active:
                self._active[cause] = Alert(LEVELS[cause], cause, (), seen.action, seen.confidence, now - elapsed)
        return self._most_urgent()

    def _count_blindness(self, seconds: float, blind: bool) -> None:
        going_on, stopped = (self._blind, self._sighted) if blind else (self._sighted, self._blind)
        going_on.extend(seconds)
        stopped.interrupt(seconds)
        self._blind_window.advance(seconds, blind)

    def _count_driver(self, seconds: float, seen: Observation, band: Band, excused: bool) -> None:
        activity = seen.activity
        asleep = activity == Activity.SLEEPING
        eyes_off = activity in _EYES_OFF_ROAD
        eyes_off_counts = eyes_off and band >= Band.TOWN and not excused
        sleep_counts = asleep and band > Band.STANDSTILL
        checking_a_junction = activity == Activity.SIDE_GLANCE and band < Band.FAST
        hands_busy = activity == Activity.HANDS_BUSY

        # Each timer runs, is interrupted, or else waits.
        for episode, runs, interrupted in (
            (self._eyes_off, eyes_off_counts, not eyes_off),
            (self._asleep, sleep_counts, not asleep),
            (self._hands_busy, hands_busy and band >= Band.TOWN, activity == Activity.ATTENTIVE),
            (self._eyes_on, activity in _EYES_ON_ROAD, eyes_off),
        ):
            if runs:
                episode.extend(seconds, seen.lag)
            elif interrupted:
                episode.interrupt(seconds)
        self._eyes_off_window.advance(seconds, eyes_off_counts and not checking_a_junction, seen.lag)
        if (eyes_off_counts or sleep_counts) and any(cause in self._active for cause in _WARNINGS):
            self._ignoring_warning.extend(seconds)

    def _end_alerts(self, seen: Observation, band: Band) -> None:
        limits = self._limits
        if band == Band.STANDSTILL:
            for episode in (self._eyes_off, self._asleep, self._hands_busy):
                episode.reset()
        recovered = seen.ongoing and seen.activity in _EYES_ON_ROAD and self._eyes_on.lasted(limits.recovery)
        if band == Band.STANDSTILL or recovered:
            self._eyes_off_window.reset()
            self._ignoring_warning.reset()
            for cause in _WARNINGS:
                self._active.pop(cause, None)
        if not self._hands_busy.seconds:
            self._active.pop(Cause.HANDS_BUSY, None)
        # After much blindness a moment of sight is not yet a recovery.
        patchy = Cause.MONITORING_LOST in self._active and self._blind_window.holds(limits.monitoring_patchy)
        if not self._blind.seconds and (not patchy or self._sighted.lasted(limits.recovery)):
            self._active.pop(Cause.MONITORING_LOST, None)

    def _due(self, seen: Observation, band: Band, inhibited: bool) -> dict[Cause, float]:
        """The rows of the table that apply now, each with how long its behaviour has gone on."""
        limits, activity = self._limits, seen.activity
        due = {}
        if activity == Activity.UNKNOWN:
            if self._blind.lasted(limits.monitoring_lost) or self._blind_window.holds(limits.monitoring_patchy):
                due[Cause.MONITORING_LOST] = self._blind.seconds
            return due
        if not seen.ongoing:
            return due
        looking_away = activity == Activity.EYES_OFF_ROAD or (activity == Activity.SIDE_GLANCE and not inhibited)
        eyes_off = looking_away or activity == Activity.SLEEPING
        too_long = limits.long_distraction if band == Band.FAST else limits.long_distraction_town
        if looking_away and band >= Band.TOWN and self._eyes_off.lasted(too_long):
            due[Cause.LONG_DISTRACTION] = self._eyes_off.seconds
        if eyes_off and band >= Band.TOWN and self._eyes_off_window.holds(limits.repeated_distraction):
            due[Cause.REPEATED_DISTRACTION] = self._eyes_off.seconds
        if activity == Activity.HANDS_BUSY and self._hands_busy.lasted(limits.hands_busy):
            due[Cause.HANDS_BUSY] = self._hands_busy.seconds
        if activity == Activity.SLEEPING and self._asleep.lasted(limits.sleep):
            due[Cause.SLEEP] = self._asleep.seconds
        if eyes_off and self._ignoring_warning.lasted(limits.unresponsive):
            due[Cause.UNRESPONSIVE] = max(self._eyes_off.seconds, self._asleep.seconds)
        return due

    def _most_urgent(self) -> Alert:
        if not self._active:
            return _NO_ALERT
        causes = tuple(cause for cause in LEVELS if cause in self._active)
        level = LEVELS[causes[0]]
        # After long blindness nobody knows whether the old cause still holds; the level is kept all the same.
        stale = Cause.MONITORING_LOST in causes and self._blind.lasted(self._limits.blind_cause)
        raised = self._active[Cause.MONITORING_LOST if stale else causes[0]]
        return Alert(level, raised.cause, causes, raised.action, raised.confidence, raised.onset)


_NO_ALERT = Alert()
