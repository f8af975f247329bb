"""Between ROS messages and the ROS-free types."""

from array import array
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from dbm_msgs.msg import DistractionAlert, DriverState, ViewPrediction, ViewStatus

from dbm_perception.model.prediction import Prediction
from dbm_perception.monitor.outputs import Snapshot
from dbm_perception.status import Status

_NANOSECONDS = 10**9
_STATUSES = {int(status): status for status in Status}


def nanoseconds(stamp: Time) -> int:
    return int(stamp.sec * _NANOSECONDS + stamp.nanosec)


def set_stamp(stamp: Time, total_nanoseconds: int) -> None:
    stamp.sec, stamp.nanosec = divmod(total_nanoseconds, _NANOSECONDS)


def prediction_from(message: ViewPrediction) -> Prediction:
    probabilities = np.frombuffer(message.probabilities, np.float32) if message.probabilities else None
    status = _STATUSES.get(message.status, Status.BAD_FRAME)
    return Prediction(status, probabilities, message.temperature, repeated=message.repeated)


# Building a message costs more than publishing it, so the senders keep theirs, and these fill them in.


def fill_prediction(message: ViewPrediction, header: Any, prediction: Prediction) -> None:
    message.header = header
    message.status = int(prediction.status)
    message.probabilities = array("f", [] if prediction.probabilities is None else prediction.probabilities.tolist())
    message.temperature = prediction.temperature
    message.repeated = prediction.repeated


def fill_state(message: DriverState, snapshot: Snapshot) -> None:
    set_stamp(message.header.stamp, round(snapshot.time * _NANOSECONDS))
    set_stamp(message.frame_stamp, snapshot.frame_stamp)
    message.state = int(snapshot.state)
    message.availability = int(snapshot.availability)
    message.action = snapshot.action
    message.confidence = snapshot.confidence
    message.distraction_probability = snapshot.distraction_probability
    message.distracted_for = snapshot.distracted_for
    message.alert_level = int(snapshot.alert.level)
    for kind, probability in snapshot.kind_probabilities.items():
        setattr(message, f"{kind.value}_probability", probability)
    message.speed = snapshot.speed
    message.muted = snapshot.muted
    message.reason = snapshot.reason
    if not message.views:
        message.views = [ViewStatus(camera=report.camera) for report in snapshot.views]
    for view, report in zip(message.views, snapshot.views, strict=True):
        view.status, view.action, view.confidence, view.age = (
            int(report.status),
            report.action,
            report.confidence,
            report.age,
        )


def alert_message(snapshot: Snapshot) -> DistractionAlert:
    alert = snapshot.alert
    message = DistractionAlert(
        monitoring=snapshot.monitoring,
        level=int(alert.level),
        cause=int(alert.cause),
        active_causes=[int(cause) for cause in alert.active_causes],
        action=alert.action,
        confidence=alert.confidence,
        muted=snapshot.muted,
    )
    set_stamp(message.header.stamp, round(snapshot.time * _NANOSECONDS))
    set_stamp(message.onset, max(0, round(alert.onset * _NANOSECONDS)))
    return message
