"""The figures of metrics.json, for one bag or for many."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

from dbm_perception.monitor.outputs import Level
from dbm_perception.replay.events import FALSE, IN_TIME, LATE, MISSED, Event, poisson_interval
from dbm_perception.replay.job import Result
from dbm_perception.replay.tally import Tally, ratio


def _hourly(name: str, count: int, hours: float) -> dict[str, Any]:
    return {
        name: count if hours else None,
        f"{name}_per_hour": ratio(count, hours),
        f"{name}_per_hour_interval": [bound / hours for bound in poisson_interval(count)] if hours else None,
    }


def _spread(seconds: Sequence[float]) -> dict[str, float] | None:
    return {"median": median(seconds), "max": max(seconds)} if seconds else None


def _event_metrics(events: Sequence[Event]) -> dict[str, Any]:
    verdicts = Counter(event.verdict for event in events)
    caught = [(event.alerted, event.expected) for event in events if event.alerted is not None]
    return {
        "events": len(events),
        "missed_events": verdicts[MISSED],
        "late_events": verdicts[LATE],
        "caught_in_time": ratio(verdicts[IN_TIME], len(events)),
        "time_to_alert": _spread([alerted - expected.onset for alerted, expected in caught]),
        "alert_delay": _spread([alerted - expected.start for alerted, expected in caught]),
    }


def _view_metrics(tallies: Sequence[Tally]) -> dict[str, Any]:
    total = Tally.total(tallies)
    return total.metrics() | {"frames": dict(sorted(total.statuses.items()))}


def summarise(results: Sequence[Result]) -> dict[str, Any]:
    """Whatever needs labels is None without them."""
    fused = Tally.total([result.fused for result in results])
    labelled = sum(result.labelled_seconds for result in results)
    unknown = sum(result.unknown_seconds for result in results)
    alerts = [alert for result in results for alert in result.alerts.episodes]
    false = [alert for alert in alerts if alert.verdict == FALSE]
    events = [event for result in results for event in result.events]
    cameras = dict.fromkeys(camera for result in results for camera in result.views)
    return {
        "seconds": fused.seconds,
        "labelled_seconds": labelled,
        "unknown_seconds": unknown,
        "unknown_share": ratio(unknown, fused.seconds),
        "alerts": len(alerts),
        **_hourly("false_alerts", len(false), labelled / 3600),
        **_hourly("false_warnings", sum(alert.level == Level.WARNING for alert in false), labelled / 3600),
        **{name: value if labelled else None for name, value in _event_metrics(events).items()},
        "events_by_cause": {
            cause.name.lower(): _event_metrics([event for event in events if event.expected.cause == cause])
            for cause in sorted({event.expected.cause for event in events})
        },
        **fused.metrics(),
        "views": {
            camera: _view_metrics([result.views[camera] for result in results if camera in result.views])
            for camera in cameras
        },
    }
