"""Whatever goes wrong, the state keeps coming, says why, and recovers by itself.

The times that are promised are tested on the ROS-free monitor, and measured by benchmarks/soak.py.
"""

import itertools
import signal
import time
from collections import Counter

import numpy as np
import pytest

from dbm_perception.dds_profile import profile_environment
from dbm_perception.status import Status
from support.bags import FRONT, SIDE, write_bag
from support.edgetpu import StandInTpu
from support.models import write_colour_model
from support.pictures import STRANGE, picture_of
from support.system import DBM, DistractionAlert, DriverState, wait_until

FULL, DEGRADED = DriverState.AVAILABILITY_FULL, DriverState.AVAILABILITY_DEGRADED
ATTENTIVE, UNKNOWN = DriverState.STATE_ATTENTIVE, DriverState.STATE_UNKNOWN
SIDE_DIAGNOSTIC = "view_classifier: camera side"


@pytest.fixture
def run_on_a_slow_tpu(cabin, config, tmp_path):
    tpu = StandInTpu(tmp_path)
    tpu.set("slow")
    model = write_colour_model(tmp_path / "compiled", compiled=True)

    def run(**parameters):
        return tpu, cabin.run_nodes(config(model=model, **parameters), environment=tpu.environment)

    return run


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
    assert cabin.next_diagnostic("driver_monitor: views", "side no_frames, front no_frames").level == b"\2"
    cabin.next_prediction(camera="side", status=Status.NO_FRAMES)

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
        nodes.wait_for(explanation)
    status, output = cabin.doctor(file)
    assert status == 1
    assert all(explanation in output for explanation in explanations.values())


def test_large_frames_lost_in_transport_are_named(cabin, config):
    large = [picture_of("normal_driving", seed, (1920, 1080)) for seed in range(2)]
    camera = cabin.camera(SIDE, reliable=False, rate=30)
    camera.picture = lambda index: large[index % 2]
    cabin.run_nodes(config(cameras=["side"]))

    assert "fastdds_large_frames.xml" in cabin.next_diagnostic(SIDE_DIAGNOSTIC, "lost in transport").message


def test_stamps_do_not_decide_freshness(cabin, config):
    side, front = cabin.camera(SIDE), cabin.camera(FRONT)
    cabin.run_nodes(config())
    countdown = itertools.count(10**6, -1)

    for stamp in (lambda: 0, lambda: next(countdown), lambda: time.time() + 3600, lambda: time.time() - 0.9):
        side.stamp = stamp
        for action, state in (("texting_left", DriverState.STATE_DISTRACTED), ("normal_driving", ATTENTIVE)):
            side.action = front.action = action
            cabin.next_state(availability=FULL, state=state)


def test_killed_and_stopped_nodes_come_back_over_shared_memory(cabin, config, tmp_path):
    def large(action, index):
        return picture_of(action, index, (1280, 720))

    bag = write_bag(tmp_path / "bag", [("normal_driving", 1)], [SIDE], picture=large)
    nodes = cabin.run_nodes(config({"view_classifier": {"hang_timeout": 2}}, cameras=["side"]))
    cabin.start(*DBM, "play", bag, "--loop", environment=profile_environment())
    cabin.next_state(state=ATTENTIVE)

    for name, blow, greeting in (
        ("view_classifier", signal.SIGKILL, "Classifying side"),
        ("view_classifier", signal.SIGSTOP, "Classifying side"),
        ("driver_monitor", signal.SIGKILL, "Monitoring side"),
    ):
        victim, starts = nodes.node(name), nodes.output.count(greeting)
        victim.send_signal(blow)
        if blow == signal.SIGSTOP:
            cabin.next_state({"side": Status.NO_FRAMES}, state=UNKNOWN)
        nodes.wait_for(greeting, starts + 1)
        assert not victim.is_running()
        cabin.next_prediction(status=Status.OK)
        cabin.next_state(state=ATTENTIVE)
    cabin.next_alert(monitoring=True)


def test_a_hung_inference_ends_the_classifier_and_the_next_one_gets_the_tpu(cabin, run_on_a_slow_tpu):
    cabin.camera(SIDE)
    tpu, nodes = run_on_a_slow_tpu(cameras=["side"], hang_timeout=2)
    cabin.next_diagnostic("view_classifier: backend", "the Edge TPU usb:0")

    tpu.set("stall")
    nodes.wait_for("an inference has hung")
    nodes.wait_for("Classifying side on the Edge TPU usb:0", times=2)
    cabin.next_state(state=ATTENTIVE)


def test_overload_drops_old_frames_fairly_and_leaves_no_backlog(cabin, run_on_a_slow_tpu):
    def classified(first=0):
        return [each for each in cabin.predictions[first:] if each.status != Status.NO_FRAMES]

    cameras = {"side": cabin.camera(SIDE, rate=60), "front": cabin.camera(FRONT, rate=20)}
    numbers = {name: itertools.count(1) for name in cameras}
    for name, camera in cameras.items():
        camera.stamp = numbers[name].__next__
    run_on_a_slow_tpu()
    wait_until(lambda: {each.camera for each in classified()} == set(cameras), "both cameras")

    first = len(cabin.predictions)
    wait_until(lambda: len(classified(first)) >= 30, "three seconds of overload")
    shares = Counter(each.camera for each in classified(first))
    assert min(shares.values()) > 0.7 * max(shares.values())
    counts = {pair.key: pair.value for pair in cabin.next_diagnostic(SIDE_DIAGNOSTIC).values}
    assert int(counts["dropped_frames"]) > int(counts["frames"]) / 2

    first = len(cabin.predictions)
    for camera in cameras.values():
        camera.running = False
    cabin.next_state({"side": Status.NO_FRAMES, "front": Status.NO_FRAMES})
    last_frames = {name: next(count) - 1 for name, count in numbers.items()}
    wait_until(lambda: {each.camera: each.header.stamp.sec for each in classified()} == last_frames, "the last frames")
    assert len(classified(first)) < 30  # a queue would hold some hundreds


def test_sim_time_without_a_clock_is_unknown_until_one_comes(cabin, config, tmp_path):
    camera = cabin.camera(SIDE)
    cabin.run_nodes(config(cameras=["side"]), "--use-sim-time")

    state = cabin.next_state({"side": Status.OK})
    assert state.state == UNKNOWN
    assert "/clock" in state.reason
    cabin.next_alert(cause=DistractionAlert.CAUSE_MONITORING_LOST)
    assert cabin.next_diagnostic("driver_monitor: clock", "stands still").level == b"\2"

    camera.close()
    player = cabin.start(
        *DBM, "play", write_bag(tmp_path / "bag", [("texting_left", 2.5)], [SIDE]), "--clock", "--loop"
    )
    for _ in range(2):  # each lap is a jump back in time, which must not add up to a long distraction
        wait_until(lambda: 0 < cabin.states[-1].distracted_for < 1, "a new lap")
        wait_until(lambda: cabin.states[-1].distracted_for > 1.8, "the lap's end")
    assert max(alert.level for alert in cabin.alerts) < DistractionAlert.LEVEL_WARNING

    player.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: "/clock" in cabin.states[-1].reason, "the paused bag to show")
    player.process.send_signal(signal.SIGCONT)
    cabin.next_state(state=DriverState.STATE_DISTRACTED)
