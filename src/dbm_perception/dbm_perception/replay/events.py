"""Matching the alerts that were raised with those that the labels call for. The rule is in docs/evaluation.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

from dbm_perception.monitor.outputs import Cause, Level
from dbm_perception.replay.alert_log import AlertLog, AlertSpan
from dbm_perception.replay.labels import Labels
from dbm_perception.replay.reference import LABEL_SLACK

TRUE, FALSE, UNLABELLED = "true", "false", "unlabelled"
IN_TIME, LATE, MISSED = "in_time", "late", "missed"
_Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Event:
    expected: AlertSpan
    """It starts when the alert is due."""
    alerted: float | None
    verdict: str


def match_event(expected: AlertSpan, raised: Sequence[AlertSpan], tolerance: float) -> Event:
    deadline = expected.start + tolerance + 1e-6
    for alert in raised:
        in_reach = alert.start >= expected.onset or alert.end >= expected.start
        if alert.level == expected.level and in_reach and alert.start <= max(expected.end, deadline):
            return Event(expected, max(alert.start, expected.onset), IN_TIME if alert.start <= deadline else LATE)
    return Event(expected, None, MISSED)


def _verdict(alert: AlertSpan, allowed: Sequence[AlertSpan], labels: Labels) -> str:
    if any(each.level == alert.level and each.onset <= alert.start <= each.end for each in allowed):
        return TRUE
    unlabelled = alert.start - alert.onset - labels.seconds_within(alert.onset, alert.start)
    return FALSE if labels.at(alert.start) and unlabelled <= LABEL_SLACK else UNLABELLED


def judge_alerts(log: AlertLog, allowed: Sequence[AlertSpan], labels: Labels) -> None:
    """Gives a verdict to each episode, and to each shown alert that is part of one."""
    for episode in log.episodes:
        episode.verdict = _verdict(episode, allowed, labels)
        for alert in log.shown:
            is_part = min(alert.level, Level.WARNING) == episode.level and episode.start <= alert.start <= episode.end
            if is_part and alert.cause != Cause.MONITORING_LOST:
                alert.verdict = episode.verdict


def poisson_interval(count: int) -> tuple[float, float]:
    """The 95% interval of a count, by Byar's approximation, which spares the vehicle SciPy."""

    def bound(events: int, z: float) -> float:
        return events * (1 - 1 / (9 * events) + z / (3 * math.sqrt(events))) ** 3 if events else 0.0

    return bound(count, -_Z_95), bound(count + 1, _Z_95)
