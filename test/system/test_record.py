"""`dbm record` with real cameras over DDS."""

import json

import pytest

from dbm_perception.cli.main import main
from dbm_perception.model.actions import BUILT_IN_KINDS
from dbm_perception.replay.bag import open_bag
from dbm_perception.replay.labels import own_labels
from support.bags import FRONT, SIDE, SPEED
from support.system import DBM, PATIENCE, wait_until


@pytest.fixture
def record(cabin, colour_model, tmp_path):
    return lambda *words: cabin.start(*DBM, "record", "--out", tmp_path / "take", "--model", colour_model, *words)


def test_a_driver_follows_the_prompts_until_ctrl_c(cabin, record, colour_model, tmp_path):
    cameras = [cabin.camera(SIDE), cabin.camera(FRONT, reliable=False)]
    program = record("--actions", "texting_right", "sleeping", "--driver", "Ann", "--seconds", 1.5, "--prepare", 1)

    wait_until(lambda: "RIGHT hand" in program.output, "the second prompt")
    for camera in cameras:
        camera.action = "texting_right"
    wait_until(lambda: "Close your eyes" in program.output, "the third prompt")
    for camera in cameras:
        camera.action = "sleeping"

    assert program.interrupt() == 0
    labels = own_labels(tmp_path / "take", BUILT_IN_KINDS).spans
    assert [(label.action, label.driver) for label in labels[:2]] == [
        ("normal_driving", "Ann"),
        ("texting_right", "Ann"),
    ]
    assert main(["eval", str(tmp_path / "take"), "--out", str(tmp_path / "out"), "--model", str(colour_model)]) == 0
    metrics = json.loads((tmp_path / "out" / "metrics.json").read_text())
    assert [view["accuracy"] for view in metrics["views"].values()] == [1, 1]
    assert not metrics["bags"]["take"]["damaged"]


def test_it_ends_by_itself_after_the_last_prompt(cabin, record):
    cabin.camera(SIDE), cabin.camera(FRONT)
    program = record("--actions", "normal_driving", "--seconds", 1, "--prepare", 0)

    assert program.process.wait(PATIENCE) == 0
    assert "Saved 1 of 1 prompts" in program.output
    assert "Next: dbm-train import bags" in program.output


def test_it_stops_when_the_vehicle_moves_and_keeps_the_bag(cabin, record, tmp_path):
    from std_msgs.msg import Float32

    cabin.camera(SIDE), cabin.camera(FRONT)
    speed, publisher = Float32(data=0.0), cabin.node.create_publisher(Float32, SPEED, 1)
    cabin.node.create_timer(0.1, lambda: publisher.publish(speed))
    program = record("--prepare", 1)
    wait_until(lambda: "Recording normal_driving" in program.output, "the first prompt")
    speed.data = 3.0

    assert program.process.wait(PATIENCE) == 1
    assert "the vehicle is moving" in program.output
    with open_bag(tmp_path / "take") as bag:
        assert (set(bag.topics), bag.damage) == ({SIDE, FRONT}, [])


def test_a_missing_camera_is_named_and_nothing_is_written(cabin, record, tmp_path):
    cabin.camera(SIDE)
    program = record("--wait", 1)

    assert program.process.wait(PATIENCE) == 1
    assert f"no publisher on {FRONT}" in program.output
    assert not (tmp_path / "take").exists()
