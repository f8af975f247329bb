"""A bag in, states and alerts out."""

import re
import shutil
import signal

import pytest

from support.bags import write_bag
from support.system import DBM, DistractionAlert, DriverState, changes, seconds

DRIVE = [("normal_driving", 2), ("texting_right", 5), ("normal_driving", 3.5)]
needs_ros2 = pytest.mark.skipif(not shutil.which("ros2"), reason="needs the ros2 command and launch_ros")


def assert_the_drive_was_seen(cabin):
    warning = cabin.next_alert(level=DistractionAlert.LEVEL_WARNING)
    ended = cabin.next_alert(level=DistractionAlert.LEVEL_NONE)

    known = [state.state for state in cabin.states if state.state != DriverState.STATE_UNKNOWN]
    assert changes(known) == [DriverState.STATE_ATTENTIVE, DriverState.STATE_DISTRACTED, DriverState.STATE_ATTENTIVE]
    assert (warning.cause, warning.action) == (DistractionAlert.CAUSE_LONG_DISTRACTION, "texting_right")
    assert list(warning.active_causes) == [DistractionAlert.CAUSE_LONG_DISTRACTION]
    assert seconds(warning.header.stamp) - seconds(warning.onset) >= 3.49
    assert warning.monitoring
    assert ended.monitoring
    assert changes([alert.level >= DistractionAlert.LEVEL_WARNING for alert in cabin.alerts]) == [False, True, False]
    assert any(state.availability == DriverState.AVAILABILITY_FULL for state in cabin.states)


def test_dbm_run_warns_of_texting_and_ends_cleanly(cabin, config, tmp_path):
    nodes = cabin.run_nodes(config(view_timeout=3))
    cabin.start(*DBM, "play", write_bag(tmp_path / "bag", DRIVE), "--wait", "30")

    assert_the_drive_was_seen(cabin)
    children = [nodes.node("driver_monitor"), nodes.node("view_classifier")]
    assert nodes.interrupt() == 0
    assert not any(child.is_running() for child in children)
    assert "Traceback" not in nodes.output
    assert "starting it again" not in nodes.output


@needs_ros2
def test_ros2_launch_plays_a_bag_on_its_clock_and_respawns(cabin, config, colour_model, tmp_path):
    cabin.listen("/car")
    arguments = [f"model:={colour_model}", f"bag:={write_bag(tmp_path / 'bag', DRIVE)}", "namespace:=car"]
    arguments.append(f"config:={config(model='replaced', view_timeout=3)}")
    launch = cabin.start("ros2", "launch", "dbm_perception", "cabin.launch.py", *arguments, "use_sim_time:=true")

    assert_the_drive_was_seen(cabin)
    killed = launch.node("view_classifier")
    killed.send_signal(signal.SIGKILL)
    launch.wait_for("Classifying side, front", times=2)
    assert launch.interrupt() == 0
    assert "Traceback" not in launch.output


@needs_ros2
@pytest.mark.parametrize(("argument", "cause"), [("model:=missing", "no such folder"), ("namespace:=my-car", "my-car")])
def test_ros2_launch_stops_on_a_bad_argument_before_it_spawns(cabin, config, argument, cause):
    launch = cabin.start("ros2", "launch", "dbm_perception", "cabin.launch.py", f"config:={config()}", argument)

    assert launch.process.wait(60) != 0
    assert cause in launch.output
    assert "process started" not in launch.output


def test_the_demo_shows_a_warning_and_a_camera_dropping_out_and_ends(cabin):
    demo = cabin.start(*DBM, "demo")

    assert demo.process.wait(120) == 0
    assert re.search(r"attentive.*warning long_distraction.*camera front +no_frames.*degraded", demo.output, re.DOTALL)
