"""The monitor's findings. They speak of the system alone: an ADAS may stop the car on them."""

from collections.abc import Collection, Mapping

from dbm_perception.finding import Finding, Severity
from dbm_perception.model.actions import Kind
from dbm_perception.monitor.outputs import Snapshot
from dbm_perception.monitor.policy import impossible_causes
from dbm_perception.status import Status


def views_finding(snapshot: Snapshot, unknown_cameras: Collection[str]) -> Finding:
    statuses = {view.camera: view.status for view in snapshot.views}
    problems = [f"{camera} {status.label}" for camera, status in statuses.items() if status != Status.OK]
    problems += [f"'{camera}' is classified, but not in `cameras`" for camera in sorted(unknown_cameras)]
    severity = Severity.WARN if problems else Severity.OK
    # An unfamiliar picture may be the driver's doing, so it is never more than a warning.
    if not {Status.OK, Status.UNFAMILIAR} & set(statuses.values()):
        severity = Severity.ERROR
    values = {camera: status.label for camera, status in statuses.items()}
    return Finding("views", severity, ", ".join(problems) or "ok", values)


def clock_finding(snapshot: Snapshot) -> Finding:
    if snapshot.clock_stalled:
        return Finding("clock", Severity.ERROR, snapshot.reason)
    return Finding("clock", Severity.OK, "ok")


def alerts_finding(kinds: Mapping[str, Kind]) -> Finding:
    """Not a fault: a model may be meant for fewer alerts."""
    impossible = ", ".join(cause.name.lower() for cause in impossible_causes(kinds))
    message = (
        f"this model's actions can never raise the alert: {impossible}" if impossible else "every alert can be raised"
    )
    return Finding("alerts", Severity.OK, message, {"impossible": impossible})
