import runpy
from pathlib import Path

import pytest

from dbm_perception.errors import DbmError
from dbm_perception.settings import Settings, parameter_defaults

SMALLEST = {"cameras": ["side"], "camera.side.topic": "/side"}


def test_four_is_taken_for_four_point_zero_and_ros_s_own_parameters_are_passed_over():
    settings = Settings.from_flat(SMALLEST | {"alerts.sleep": 4, "use_sim_time": True, "qos_overrides./a.depth": 1})
    assert settings.to_flat(only_changed=True) == SMALLEST | {"alerts.sleep": 4.0}
    assert isinstance(settings.alerts.sleep, float)


def test_the_parameters_page_is_current_and_complete(capsys):
    root = Path(__file__).resolve().parents[2]
    runpy.run_path(str(root / "scripts" / "document_parameters.py"), run_name="__main__")
    page = (root / "docs" / "parameters.md").read_text(encoding="utf-8")
    assert page == capsys.readouterr().out, "run the command at the top of docs/parameters.md"
    assert all(f"`{name}`" in page.replace("<action>", "<name>") for name in parameter_defaults())


@pytest.mark.parametrize(("text", "value"), [("Yes", True), ("on", True), ("TRUE", True), ("OFF", False)])
def test_booleans_are_read_as_ros_reads_them(text, value):
    assert Settings.from_flat(SMALLEST | {"camera.side.mirror": text}).camera["side"].mirror is value


def test_a_choice_may_be_in_any_letter_case():
    settings = Settings.from_flat(SMALLEST | {"camera.side.qos": "RELIABLE", "kinds.yawning": "Attentive"})
    assert (settings.camera["side"].qos, settings.kinds["yawning"].value) == ("reliable", "attentive")


def test_the_flat_form_reads_back():
    settings = Settings.from_flat(SMALLEST | {"kinds.yawning": "attentive", "camera.side.crop": [0, 0.5, 1, 1]})
    assert Settings.from_flat(settings.to_flat()) == settings


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("alerts.slep", 3, "unknown parameter 'alerts.slep'; did you mean 'alerts.sleep'?"),
        ("camera.side.rotate", 90, "did you mean 'camera.side.rotation'?"),
        ("camera.side", "/side", "must be a block of `name: value` lines, such as camera.side.topic"),
        ("alerts", None, "alerts must be a block"),
        ("alerts.sleep", 0, "alerts.sleep: Expected `float` > 0.0 (got 0)"),
        ("alerts.sleep", float("nan"), "alerts.sleep"),
        ("speed.scale", float("inf"), "speed.scale: must be finite"),
        ("camera.side.mirror", "maybe", "camera.side.mirror"),
        ("camera.side.topic", "/side\n", "must be a ROS topic name"),
        ("cameras", ["side view"], "cameras: must be a letter"),
        ("alerts.sleep", True, "alerts.sleep: Expected `float`, got `bool`"),
        ("alerts.sleep", "3 s", "alerts.sleep"),
        ("alerts.window", 5, "repeated_distraction must not be more than window"),
        ("decision.leave", 0.99, "leave must not be more than enter"),
        ("speed.town_kmh", 60, "town_kmh must not be more than fast_kmh"),
        ("camera.side.crop", [0, 0, 640, 480], "fractions of the frame"),
        ("camera.side.crop", [0.5, 0, 0.5, 1], "camera.side: crop"),
        ("camera.side.crop", [0, 1], "camera.side.crop"),
        ("camera.side.rotation", 45, "camera.side.rotation"),
        ("camera.side.topic", "/cabin/0/image raw", "must be a ROS topic name"),
        ("camera.side.topic", "", "must be a ROS topic name"),
        ("camera.rear-left.topic", "/rear", "camera.rear-left: "),
        ("cameras", [], "cameras"),
        ("cameras", "side", "cameras"),
        ("cameras", ["side", "side"], "'side' is listed twice"),
        ("cameras", ["side", "front"], "camera.front.topic is missing"),
        ("backend", "gpu", "'auto' or 'edgetpu' or 'cpu'"),
        ("tpu_device", "usb0", "tpu_device"),
        ("kinds.yawning", "tired", "kinds.yawning"),
        ("kinds.on the phone", "hands_busy", "kinds.on the phone: "),
    ],
)
def test_a_bad_parameter_is_named_in_one_line(name, value, cause):
    with pytest.raises(DbmError, match=r"^[^\n]+$") as caught:
        Settings.from_flat(SMALLEST | {name: value})
    assert cause in str(caught.value)
