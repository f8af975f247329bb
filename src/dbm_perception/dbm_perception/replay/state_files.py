"""Each step of the monitor, written as it comes: as a row of states.csv, or as messages in a bag."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from dbm_perception.monitor.outputs import Snapshot
from dbm_perception.replay.bag_writer import bag_writer
from dbm_perception.replay.playback import Step
from dbm_perception.tables import table_writer

STATE_COLUMNS = (
    *("time", "state", "availability", "action", "confidence", "distraction_probability", "distracted_for"),
    *("alert_level", "speed", "reason", "label", "bag"),
)
_DEFINITIONS = Path(__file__).resolve().parent / "msg"
_ALERT_PERIOD = 1.0


def _number(value: float) -> float | None:
    return None if math.isnan(value) else round(value, 4)


@contextmanager
def state_table(path: Path, bag: str) -> Iterator[Callable[[Step, str], object]]:
    def row(step: Step, label: str) -> tuple[object, ...]:
        now = step.snapshot
        return (
            *(round(step.time, 4), now.state.name.lower(), now.availability.name.lower(), now.action),
            *map(_number, (now.confidence, now.distraction_probability, now.distracted_for)),
            *(now.alert.level.name.lower(), _number(now.speed), now.reason, label, bag),
        )

    with table_writer(path, STATE_COLUMNS) as write_row:
        yield lambda step, label: write_row(row(step, label))


@cache
def _types() -> Typestore:
    store = get_typestore(Stores.ROS2_JAZZY)
    for file in sorted(_DEFINITIONS.glob("*.msg")):
        store.register(get_types_from_msg(file.read_text(encoding="utf-8"), f"dbm_msgs/msg/{file.stem}"))
    return store


def _message(name: str, source: object, **fields: Any) -> Any:
    """Fields that are not given are those of the same name in `source`."""
    own = {field: getattr(source, field) for field, _ in _types().fielddefs[name][1] if field not in fields}
    return _types().types[name](**own, **fields)


def _stamp(nanoseconds: int) -> Any:
    return _types().types["builtin_interfaces/msg/Time"](*divmod(nanoseconds, 10**9))


def _state(snapshot: Snapshot, header: Any) -> Any:
    return _message(
        "dbm_msgs/msg/DriverState",
        snapshot,
        header=header,
        frame_stamp=_stamp(snapshot.frame_stamp),
        alert_level=snapshot.alert.level,
        views=[_message("dbm_msgs/msg/ViewStatus", view) for view in snapshot.views],
        **{f"{kind.value}_probability": value for kind, value in snapshot.kind_probabilities.items()},
    )


def _alert(snapshot: Snapshot, header: Any) -> Any:
    return _message(
        "dbm_msgs/msg/DistractionAlert",
        snapshot.alert,
        header=header,
        monitoring=snapshot.monitoring,
        active_causes=np.array(snapshot.alert.active_causes, np.uint8),
        onset=_stamp(max(0, round(snapshot.alert.onset * 1e9))),
        muted=snapshot.muted,
    )


@contextmanager
def state_bag(folder: Path, resolved: Callable[[str], str]) -> Iterator[Callable[[Step], None]]:
    """On the clock of the bag that was replayed, so that both can be viewed together."""
    alert_content: object = None
    alert_time = -math.inf

    def write_step(step: Step) -> None:
        nonlocal alert_content, alert_time
        snapshot, header = step.snapshot, _types().types["std_msgs/msg/Header"](_stamp(step.received), "")
        messages = {"driver_state": _state(snapshot, header)}
        if (snapshot.alert, snapshot.monitoring) != alert_content or step.time - alert_time >= _ALERT_PERIOD:
            messages["distraction_alert"] = _alert(snapshot, header)
            alert_content, alert_time = (snapshot.alert, snapshot.monitoring), step.time
        for topic, message in messages.items():
            data = bytes(_types().serialize_cdr(message, message.__msgtype__))
            write(resolved(topic), message.__msgtype__, step.received, data)

    with bag_writer(folder, _types()) as write:
        yield write_step
