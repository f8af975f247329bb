"""Whatever goes wrong, the state keeps coming, says why, and recovers by itself.

The times that are promised are tested on the ROS-free monitor, and measured by benchmarks/soak.py.
"""

import itertools
import signal
import time

import numpy as np
import pytest

from dbm_perception.dds_profile import profile_environment
from dbm_perception.status import Status
from support.bags import FRONT, SIDE, write_bag, write_config
from support.pictures import STRANGE, picture_of
from support.system import DBM, DistractionAlert, DriverState, wait_until

FULL, DEGRADED = DriverState.AVAILABILITY_FULL, DriverState.AVAILABILITY_DEGRADED
ATTENTIVE, UNKNOWN = DriverState.STATE_ATTENTIVE, DriverState.STATE_UNKNOWN
SIDE_DIAGNOSTIC = "view_classifier: camera side"


@pytest.fixture
def config(tmp_path, colour_model):
    return lambda **parameters: write_config(tmp_path / "cabin.yaml", model=colour_model, **parameters)


def test_one_faulty_camera_degrades_and_the_other_goes_on(cabin, config):
    side, _ = cabin.camera(SIDE, reliable=False), cabin.camera(FRONT, reliable=True)
    nodes = cabin.run_nodes(config())
    healthy = dict(vars(side))
    faults = [
        ({"running": False}, Status.NO_FRAMES, "no frames on"),
        ({"picture": lambda index: np.full((120, 160, 3), 2, np.uint8)}, Status.BLOCKED, "covered"),
        ({"picture": lambda index: np.full((120, 160, 3), 255, np.uint8)}, Status.BLOCKED, "blinded"),
        ({"picture": lambda index: picture_of("normal_driving")}, Status.FROZEN, "repeats one frame"),
        ({"action": STRANGE}, Status.UNFAMILIAR, "unlike"),
        ({"changes": {"step": 0}}, Status.BAD_FRAME, "step 0"),
    ]
    cabin.next_state(availability=FULL, state=ATTENTIVE)
    for fault, status, explanation in faults:
        vars(side).update(fault)
        cabin.next_state({"side": status, "front": Status.OK}, availability=DEGRADED, state=ATTENTIVE)
        assert cabin.next_diagnostic(SIDE_DIAGNOSTIC, explanation).level != b"\0"
        vars(side).update(healthy)
        cabin.next_state(availability=FULL, state=ATTENTIVE)

    values = {pair.key: pair.value for pair in cabin.next_diagnostic(SIDE_DIAGNOSTIC, "ok").values}
    assert int(values["bad_frames"]) > 0
    assert float(values["rate_hz"]) > 0
    assert {"dropped_frames", "lost_frames", "delay_ms"} <= set(values)
    assert nodes.output.count("step 0") <= 2


def test_losing_every_camera_gives_unknown_and_then_the_notice(cabin, config):
    cameras = [cabin.camera(SIDE), cabin.camera(FRONT)]
    cabin.run_nodes(config())
    cabin.next_alert(monitoring=True, level=DistractionAlert.LEVEL_NONE)

    for camera in cameras:
        camera.close()
    state = cabin.next_state(state=UNKNOWN, availability=DriverState.AVAILABILITY_NONE)
    alert = cabin.next_alert(level=DistractionAlert.LEVEL_NOTICE)
    assert state.reason == "no usable view: side no_frames, front no_frames"
    assert (alert.cause, alert.monitoring) == (DistractionAlert.CAUSE_MONITORING_LOST, False)
    assert cabin.next_diagnostic("driver_monitor: views", "no_frames").level == b"\2"
    assert cabin.predictions[-1].status == Status.NO_FRAMES

    cabin.camera(SIDE, reliable=False)  # it comes back as another kind of publisher
    cabin.next_alert(monitoring=True, level=DistractionAlert.LEVEL_NONE)


def test_wiring_mistakes_are_named_in_diagnostics_the_log_and_by_the_doctor(cabin, config):
    from std_msgs.msg import String

    cameras = {"typo": {"topic": "/cabin/sid/image_raw"}, "text": {"topic": "/chatter"}}
    cameras["strict"] = {"topic": SIDE, "qos": "reliable"}
    cabin.camera(SIDE, reliable=False)
    cabin.node.create_publisher(String, "/chatter", 1)
    file = config(cameras=list(cameras), camera=cameras)
    nodes = cabin.run_nodes(file)
    explanations = {
        "typo": f"no publisher on /cabin/sid/image_raw; there are pictures on {SIDE}",
        "text": "/chatter has the type std_msgs/msg/String",
        "strict": "incompatible QoS",
    }

    for camera, explanation in explanations.items():
        assert cabin.next_diagnostic(f"view_classifier: camera {camera}", explanation).level == b"\2"
        wait_until(lambda explanation=explanation: explanation in nodes.output, "the log line")
    doctor = cabin.start(*DBM, "doctor", "--config", file)
    assert doctor.process.wait(60) == 1
    assert all(explanation in doctor.output for explanation in explanations.values())


def test_large_frames_lost_in_transport_are_named(cabin, config):
    large = [picture_of("normal_driving", seed, (1920, 1080)) for seed in range(2)]
    camera = cabin.camera(SIDE, reliable=False, rate=30)
    camera.picture = lambda index: large[index % 2]
    cabin.run_nodes(config(cameras=["side"]))

    assert "fastdds_large_frames.xml" in cabin.next_diagnostic(SIDE_DIAGNOSTIC, "lost in transport").message


def test_stamps_do_not_decide_freshness(cabin, config):
    side, _ = cabin.camera(SIDE), cabin.camera(FRONT)
    cabin.run_nodes(config())
    countdown = itertools.count(10**6, -1)

    for stamp in (lambda: 0, lambda: next(countdown), lambda: time.time() + 3600, lambda: time.time() - 0.9):
        side.stamp = stamp
        for action, state in (("texting_left", DriverState.STATE_DISTRACTED), ("normal_driving", ATTENTIVE)):
            side.action = _.action = action
            cabin.next_state(availability=FULL, state=state)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_killed_or_hung_classifier_comes_back_over_shared_memory(cabin, config, tmp_path, blow):
    def large(action, index):
        return picture_of(action, index, (1280, 720))

    bag = write_bag(tmp_path / "bag", [("normal_driving", 1)], [SIDE], picture=large)
    nodes = cabin.run_nodes(config(cameras=["side"]))
    cabin.start(*DBM, "play", bag, "--loop", environment=profile_environment())

    for _ in range(2):
        cabin.next_state(state=ATTENTIVE)
        classifier = nodes.node("view_classifier")
        classifier.send_signal(blow)
        cabin.next_state(state=UNKNOWN)
        cabin.next_state(state=ATTENTIVE)
        assert nodes.node("view_classifier").pid != classifier.pid


def test_a_killed_monitor_comes_back_and_starts_from_unknown(cabin, config):
    cabin.camera(SIDE)
    nodes = cabin.run_nodes(config(cameras=["side"]))
    cabin.next_alert(monitoring=True)

    monitor = nodes.node("driver_monitor")
    monitor.kill()
    wait_until(lambda: "driver_monitor ended" in nodes.output, "the supervisor")
    cabin.next_alert(monitoring=True)
    cabin.next_state(state=ATTENTIVE)
    assert nodes.node("driver_monitor").pid != monitor.pid


def test_sim_time_without_a_clock_is_unknown_until_one_comes(cabin, config, tmp_path):
    camera = cabin.camera(SIDE)
    cabin.run_nodes(config(cameras=["side"]), "--use-sim-time")

    state = cabin.next_state({"side": Status.OK})
    assert state.state == UNKNOWN
    assert "/clock" in state.reason
    cabin.next_alert(cause=DistractionAlert.CAUSE_MONITORING_LOST)
    assert cabin.next_diagnostic("driver_monitor: clock", "stands still").level == b"\2"

    camera.close()
    player = cabin.start(*DBM, "play", write_bag(tmp_path / "bag", [("texting_left", 2)], [SIDE]), "--clock", "--loop")
    for _ in range(3):  # each lap is a jump back in time, which must not add up to a long distraction
        wait_until(lambda: 0 < cabin.states[-1].distracted_for < 1, "a new lap")
        wait_until(lambda: cabin.states[-1].distracted_for > 1, "the lap's end")
    assert max(alert.level for alert in cabin.alerts) < DistractionAlert.LEVEL_WARNING

    player.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: "/clock" in cabin.states[-1].reason, "the paused bag to show")
    player.process.send_signal(signal.SIGCONT)
    cabin.next_state(state=DriverState.STATE_DISTRACTED)
