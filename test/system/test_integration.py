"""What an integrator wires up."""

import math
import sys
from contextlib import closing
from functools import partial

import cv2

from dbm_perception.monitor.outputs import Availability, Cause, Level, State
from dbm_perception.status import Status
from support.bags import FRONT, SIDE, SPEED
from support.models import write_colour_model
from support.system import DBM, PATIENCE, Cabin, DistractionAlert, DriverState, Image, wait_until

FULL = DriverState.AVAILABILITY_FULL


def test_the_enums_are_the_messages_constants():
    from dbm_msgs.msg import ViewPrediction, ViewStatus

    for enum, message in {
        State: DriverState,
        Availability: DriverState,
        Level: DistractionAlert,
        Cause: DistractionAlert,
        Status: ViewStatus,
    }.items():
        prefix = f"{enum.__name__.upper()}_"
        constants = {
            name.removeprefix(prefix): getattr(message, name) for name in dir(message) if name.startswith(prefix)
        }
        assert constants == {member.name: member.value for member in enum}
    assert all(getattr(ViewPrediction, f"STATUS_{status.name}") == status for status in Status if status < Status.LATE)


def test_two_classifiers_with_their_own_models_feed_one_monitor_in_a_namespace(cabin, config, tmp_path):
    own = write_colour_model(tmp_path / 'Zoë: "own" model', action_bias=[-3.0, -3.0, -3.0, -12.0, -3.0])
    file = config(
        {"view_classifier_a": {"cameras": ["side"]}, "view_classifier_b": {"cameras": ["front"], "model": own}},
        camera={"side": {"topic": "side_camera", "crop": [0, 0.01, 1, 1]}, "front": {"topic": "/remapped"}},
        alerts={"sleep": 3, "gap": 1e-5},
    )
    cabin.listen("/car", "state")
    cabin.camera("/car/side_camera"), cabin.camera(FRONT)
    options = ["--config", file, "--namespace", "car", f"--remap=/remapped:={FRONT}", "--remap=driver_state:=state"]
    cabin.start(*DBM, "run", *options, "--nodes", "driver_monitor", "view_classifier_a")
    cabin.start(*DBM, "run", *options, "--nodes", "view_classifier_b")

    cabin.next_state(availability=FULL, state=DriverState.STATE_ATTENTIVE)
    model_ids = [cabin.next_prediction(camera=camera).model_id for camera in ("side", "front")]
    assert model_ids[0] != model_ids[1]
    assert "CPU" in cabin.next_diagnostic("car/view_classifier_b: backend").message
    assert cabin.next_diagnostic("car/view_classifier_a: model").message == model_ids[0]

    published = cabin.node.get_publisher_names_and_types_by_node("view_classifier_a", "/car")
    assert "/car/view_predictions" in dict(published)
    assert not [name for name, types in published if "Image" in types[0]]  # no picture unless asked for


def test_speed_comes_from_any_type_and_standstill_ends_a_warning(cabin, config, tmp_path):
    from geometry_msgs.msg import TwistStamped
    from nav_msgs.msg import Odometry
    from std_msgs.msg import Float64, String

    cabin.camera(SIDE).action = "texting_left"
    nodes = cabin.run_nodes(config(cameras=["side"], alerts={"long_distraction": 1}))
    assert math.isnan(cabin.next_state(alert_level=DistractionAlert.LEVEL_WARNING).speed)

    twist, odometry = TwistStamped(), Odometry()
    twist.twist.linear.x, odometry.twist.twist.linear.x = -20.0, 10.0
    for message, speed in ((twist, 20.0), (odometry, 10.0), (Float64(data=0.0), 0.0), (String(), None)):
        with closing(Cabin(tmp_path)) as vehicle:  # one DDS participant cannot give a topic a second type
            publisher = vehicle.node.create_publisher(type(message), SPEED, 1)
            vehicle.node.create_timer(0.1, partial(publisher.publish, message))
            if speed is None:
                cabin.next_diagnostic("driver_monitor: speed", "String has no number at")
            else:
                assert (cabin.next_state(speed=speed).alert_level == DistractionAlert.LEVEL_NONE) == (speed == 0)
    assert "starting it again" not in nodes.output


def test_mute_debug_image_doctor_and_healthy_diagnostics(cabin, config, tmp_path):
    from dbm_msgs.srv import MuteAlerts

    cabin.camera(SIDE).action = "sleeping"
    file = config(cameras=["side"], debug_image=True, speed={"topic": ""}, alerts={"sleep": 1}, view_timeout=3)
    pictures = []
    cabin.node.create_subscription(Image, "/debug_image/side", pictures.append, 1)
    cabin.run_nodes(file)
    cabin.next_alert(action="sleeping")

    assert not cabin.call(MuteAlerts, "/mute_alerts", MuteAlerts.Request(duration=1e6)).success
    assert cabin.call(MuteAlerts, "/mute_alerts", MuteAlerts.Request(duration=100.0)).success
    assert cabin.next_state(muted=True).state == DriverState.STATE_DROWSY
    assert cabin.next_alert(muted=True).level >= DistractionAlert.LEVEL_WARNING
    assert cabin.call(MuteAlerts, "/mute_alerts", MuteAlerts.Request(duration=0.5)).success
    cabin.next_alert(muted=False)

    assert wait_until(lambda: pictures, "a debug image")[-1].encoding == "rgb8"
    # A sleeping driver is no fault of the system.
    cabin.next_diagnostic("driver_monitor: views")
    assert {statuses[-1].level for name, statuses in list(cabin.diagnostics.items()) if "camera" not in name} == {b"\0"}

    status, output = cabin.doctor(file, "--save", tmp_path / "seen")
    assert status == 0
    assert f"frames a second on {SIDE}; sees sleeping" in output
    assert cv2.imread(str(tmp_path / "seen" / "side.png")) is not None


def test_lifecycle_transitions(cabin, config):
    from lifecycle_msgs.msg import Transition
    from lifecycle_msgs.srv import ChangeState

    def change(node, transition):
        request = ChangeState.Request(transition=Transition(id=transition))
        assert cabin.call(ChangeState, f"/{node}/change_state", request).success

    cabin.camera(SIDE)
    cabin.run_nodes(config(cameras=["side"]))
    cabin.next_alert(monitoring=True)

    for node in ("view_classifier", "driver_monitor"):
        change(node, Transition.TRANSITION_DEACTIVATE)
        wait_until(lambda: not cabin.alerts[-1].monitoring, "the alert to say that nobody watches")
        assert cabin.next_diagnostic(f"{node}: lifecycle", "not active").level == b"\2"
        for step in (Transition.TRANSITION_CLEANUP, Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE):
            change(node, step)
        cabin.next_alert(monitoring=True)


def test_a_bad_start_is_one_line_and_nothing_is_respawned(cabin, config):
    node = [sys.executable, "-m", "dbm_perception.ros.main", "driver_monitor", "--ros-args"]
    programs = {
        "did you mean 'cameras'?": cabin.start(*node, "-p", "camears:=[side]"),
        "Couldn't parse remap rule": cabin.start(*DBM, "run", "--config", config(), "--remap", "no rule"),
    }
    for cause, program in programs.items():
        assert program.process.wait(PATIENCE) == 1
        assert cause in program.output.splitlines()[-1]
        assert "Traceback" not in program.output
