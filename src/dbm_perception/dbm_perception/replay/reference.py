"""The alerts that the labels call for: the alert policy, run on the labels in place of the model."""

from collections.abc import Mapping

from msgspec import structs

from dbm_perception.model.actions import Kind
from dbm_perception.monitor.activity import Observation, activity_of
from dbm_perception.monitor.policy import AlertPolicy
from dbm_perception.monitor.settings import AlertSettings
from dbm_perception.replay.alert_log import AlertLog
from dbm_perception.replay.playback import Step

LABEL_SLACK = 0.5
"""Seconds by which the length of a label may be off."""
_ALERT_TIMES = ("long_distraction", "long_distraction_town", "repeated_distraction", "hands_busy", "sleep")


def with_slack(settings: AlertSettings) -> AlertSettings:
    return structs.replace(settings, **{name: getattr(settings, name) - LABEL_SLACK for name in _ALERT_TIMES})


class Reference:
    def __init__(self, settings: AlertSettings, kinds: Mapping[str, Kind]) -> None:
        self._settings = settings
        self._seen = {action: Observation(activity_of(action, kind), action, 1.0) for action, kind in kinds.items()}
        self._policy = AlertPolicy(settings)
        self._unlabelled_for = 0.0
        self.log = AlertLog()

    def update(self, step: Step, action: str) -> None:
        """`action` is the label of the time since the step before, or empty."""
        seen = self._seen.get(action)
        self._unlabelled_for = 0.0 if seen else self._unlabelled_for + step.seconds
        if self._unlabelled_for > LABEL_SLACK:  # anything may have happened since
            self._policy, self._unlabelled_for = AlertPolicy(self._settings), 0.0
        alert = self._policy.update(step.time, step.seconds, seen or Observation(), step.band, step.inhibited)
        self.log.update(step.time, alert)
