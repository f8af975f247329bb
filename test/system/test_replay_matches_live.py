"""One bag, through the live nodes and through `dbm eval`."""

import pytest

from dbm_perception.cli.main import main
from dbm_perception.replay.bag import open_bag
from support.bags import write_bag, write_config
from support.system import DBM, DistractionAlert, seconds

DRIVE = [
    ("normal_driving", 2),
    ("texting_right", 4),
    ("normal_driving", 2),
    ("phone_call_right", 2.5),
    ("normal_driving", 1.5),
]
SHORT_TIMES = {"long_distraction_town": 2.0, "unresponsive": 1.0, "recovery": 1.0, "hands_busy": 1.5}


def changes_of(alerts):
    """Each change after the first warning, with its time from that warning."""
    found = []
    for alert in alerts:
        content = alert.level, alert.cause, alert.action
        if (found and content != found[-1][0]) or (not found and alert.level == DistractionAlert.LEVEL_WARNING):
            found.append((content, seconds(alert.header.stamp)))
    return [content for content, _ in found], [time - found[0][1] for _, time in found]


def test_both_raise_the_same_alerts(cabin, colour_model, tmp_path):
    from rclpy.serialization import deserialize_message

    bag = write_bag(tmp_path / "bag", DRIVE, speed=10.0)
    config = write_config(tmp_path / "cabin.yaml", model=colour_model, alerts=SHORT_TIMES)
    cabin.run_nodes(config)
    cabin.start(*DBM, "play", bag, "--wait", "30")
    cabin.next_alert(cause=DistractionAlert.CAUSE_HANDS_BUSY)
    cabin.next_alert(level=DistractionAlert.LEVEL_NONE)
    live, live_times = changes_of(list(cabin.alerts))

    assert main(["eval", str(bag), "--config", str(config), "--out", str(tmp_path / "out"), "--write-bag"]) == 0
    with open_bag(tmp_path / "out" / "bags" / "bag") as written:
        messages = written.messages(["/distraction_alert"])
        replayed, times = changes_of(deserialize_message(message.data, DistractionAlert) for message in messages)

    assert [level for level, _, _ in replayed] == [2, 3, 0, 1, 0]
    assert live == replayed
    assert live_times == pytest.approx(times, abs=0.5)
