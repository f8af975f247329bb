"""What an integrator wires up."""

import math

import cv2
import pytest

from dbm_perception.monitor.outputs import Availability, Cause, Level, State
from dbm_perception.status import Status
from support.bags import FRONT, SIDE, SPEED, write_config
from support.models import write_colour_model
from support.system import DBM, DistractionAlert, DriverState, Image, wait_until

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


def test_two_classifiers_with_their_own_models_feed_one_monitor_in_a_namespace(cabin, colour_model, tmp_path):
    own = write_colour_model(tmp_path / "own", action_bias=[-3.0, -3.0, -3.0, -12.0, -3.0])
    config = write_config(
        tmp_path / "cabin.yaml",
        {"view_classifier_a": {"cameras": ["side"]}, "view_classifier_b": {"cameras": ["front"], "model": own}},
        model=colour_model,
        camera={"side": {"topic": "side_camera", "crop": [0, 0.01, 1, 1]}, "front": {"topic": "/remapped"}},
        alerts={"sleep": 3},
    )
    cabin.listen("/car", "state")
    cabin.camera("/car/side_camera"), cabin.camera(FRONT)
    options = [
        "--config",
        config,
        "--namespace",
        "car",
        "--remap",
        f"/remapped:={FRONT}",
        "--remap",
        "driver_state:=state",
    ]
    cabin.start(*DBM, "run", *options, "--nodes", "driver_monitor", "view_classifier_a")
    cabin.start(*DBM, "run", *options, "--nodes", "view_classifier_b")

    cabin.next_state(availability=FULL, state=DriverState.STATE_ATTENTIVE)
    assert len({prediction.model_id for prediction in cabin.predictions}) == 2
    assert "CPU" in cabin.next_diagnostic("car/view_classifier_b: backend").message
    assert cabin.next_diagnostic("car/view_classifier_a: model").message in {
        each.model_id for each in cabin.predictions
    }


def test_speed_comes_from_any_type_and_standstill_ends_a_warning(cabin, colour_model, tmp_path):
    from geometry_msgs.msg import TwistStamped
    from nav_msgs.msg import Odometry
    from std_msgs.msg import Float64, String

    cabin.camera(SIDE).action = "texting_left"
    cabin.run_nodes(write_config(tmp_path / "cabin.yaml", model=colour_model, cameras=["side"]))
    assert math.isnan(cabin.next_state(alert_level=DistractionAlert.LEVEL_WARNING).speed)

    twist, odometry = TwistStamped(), Odometry()
    twist.twist.linear.x, odometry.twist.twist.linear.x = -20.0, 10.0
    for message, speed in ((twist, 20.0), (odometry, 10.0), (Float64(data=0.0), 0.0), (String(), None)):
        publisher = cabin.node.create_publisher(type(message), SPEED, 1)
        timer = cabin.node.create_timer(0.1, lambda publisher=publisher, message=message: publisher.publish(message))
        if speed is None:
            cabin.next_diagnostic("driver_monitor: speed", "String has no number at")
        else:
            assert (cabin.next_state(speed=speed).alert_level == DistractionAlert.LEVEL_NONE) == (speed == 0)
        timer.cancel()
        wait_until(lambda: math.isnan(cabin.states[-1].speed), "the speed to expire")
        cabin.node.destroy_publisher(publisher)


def test_mute_debug_image_doctor_and_healthy_diagnostics(cabin, colour_model, tmp_path):
    from dbm_msgs.srv import MuteAlerts

    cabin.camera(SIDE).action = "sleeping"
    config = write_config(
        tmp_path / "cabin.yaml", model=colour_model, cameras=["side"], debug_image=True, speed={"topic": ""}
    )
    pictures = []
    cabin.node.create_subscription(Image, "/debug_image/side", pictures.append, 1)
    cabin.run_nodes(config)
    cabin.next_alert(cause=DistractionAlert.CAUSE_SLEEP)

    assert not cabin.call(MuteAlerts, "/mute_alerts", MuteAlerts.Request(duration=1e6)).success
    assert cabin.call(MuteAlerts, "/mute_alerts", MuteAlerts.Request(duration=3.0)).success
    assert cabin.next_state(muted=True).state == DriverState.STATE_DROWSY
    assert cabin.next_alert(muted=True).level >= DistractionAlert.LEVEL_WARNING
    cabin.next_alert(muted=False)

    assert wait_until(lambda: pictures, "a debug image")[-1].encoding == "rgb8"
    # A sleeping driver is no fault of the system.
    assert {statuses[-1].level for name, statuses in cabin.diagnostics.items() if "camera" not in name} == {b"\0"}

    doctor = cabin.start(*DBM, "doctor", "--config", config, "--save", tmp_path / "seen")
    assert doctor.process.wait(60) == 0
    assert "sleeping" in doctor.output
    assert cv2.imread(str(tmp_path / "seen" / "side.png")) is not None


def test_no_picture_is_published_unless_asked_for(cabin, colour_model, tmp_path):
    cabin.camera(SIDE)
    cabin.run_nodes(write_config(tmp_path / "cabin.yaml", model=colour_model, cameras=["side"]))
    cabin.next_state(availability=FULL)

    published = cabin.node.get_publisher_names_and_types_by_node("view_classifier", "/")
    assert "/view_predictions" in dict(published)
    assert not [name for name, types in published if "Image" in types[0]]


@pytest.mark.parametrize("node", ["view_classifier", "driver_monitor"])
def test_lifecycle_transitions(cabin, colour_model, tmp_path, node):
    from lifecycle_msgs.msg import Transition
    from lifecycle_msgs.srv import ChangeState

    def change(transition):
        assert cabin.call(
            ChangeState, f"/{node}/change_state", ChangeState.Request(transition=Transition(id=transition))
        ).success

    cabin.camera(SIDE)
    cabin.run_nodes(write_config(tmp_path / "cabin.yaml", model=colour_model, cameras=["side"]))
    cabin.next_alert(monitoring=True)

    change(Transition.TRANSITION_DEACTIVATE)
    wait_until(lambda: not cabin.alerts[-1].monitoring, "the alert to say that nobody watches")
    assert cabin.next_diagnostic(f"{node}: lifecycle", "not active").level == b"\2"
    for transition in (Transition.TRANSITION_CLEANUP, Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE):
        change(transition)
    cabin.next_alert(monitoring=True)
