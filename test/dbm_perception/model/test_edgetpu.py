"""The Edge TPU backend, through LiteRT's real delegate loader and a stand-in for libedgetpu."""

import tempfile

import pytest

from dbm_perception.cli.main import main
from dbm_perception.errors import DbmError
from dbm_perception.launch_plan import Request, plan_nodes
from dbm_perception.model import edgetpu
from dbm_perception.model.backend import Backend
from dbm_perception.model.edgetpu import DeviceBusyError, list_devices, matching_devices
from dbm_perception.model.folder import ModelFolder
from support.bags import write_config
from support.edgetpu import StandInTpu
from support.models import PREPROCESSING, write_colour_model
from support.pictures import ACTIONS, picture_of


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return StandInTpu(tmp_path_factory.mktemp("tpu"))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return ModelFolder.open(write_colour_model(tmp_path_factory.mktemp("models") / "compiled", compiled=True))


@pytest.fixture
def tpu(built, monkeypatch):
    built.set()
    for name, value in built.environment.items():
        monkeypatch.setenv(name, value)
    # This process has already read both variables.
    monkeypatch.setattr(edgetpu, "LIBRARY", str(built.library))
    monkeypatch.setattr(tempfile, "tempdir", str(built.folder))
    return built


@pytest.mark.parametrize(
    ("wanted", "devices"),
    [
        ("", ["pci:0", "usb:0", "usb:1"]),
        (":1", ["usb:0"]),
        ("usb", ["usb:0", "usb:1"]),
        ("usb:1", ["usb:1"]),
        ("pci", ["pci:0"]),
        ("pci:1", []),
        (":3", []),
    ],
)
def test_pycoral_s_device_strings(tpu, wanted, devices):
    tpu.set(devices="puu")
    assert matching_devices(wanted, list_devices()) == devices


def test_it_probes_in_a_child_then_runs_and_gives_the_device_back(tpu, model):
    tpu.set(devices="pu")
    backend = Backend([model], "auto", ":1")
    classifier = backend.classifier(model)

    prediction = classifier.classify(picture_of("sleeping", size=PREPROCESSING.size))

    assert ACTIONS[prediction.probabilities.argmax()] == "sleeping"
    assert backend.finding().values.items() >= {"backend": "edgetpu", "device": "usb:0"}.items()
    assert (tpu.events(here=False), tpu.events(here=True)) == (["open usb:0", "close usb:0"], ["open usb:0"])
    backend.close()
    assert tpu.events(here=True) == ["open usb:0", "close usb:0"]


def test_a_device_in_use_is_never_opened_again_by_any_name(tpu, model, tmp_path, capsys, monkeypatch):
    tpu.set(devices="uu")
    first, second = Backend([model], "edgetpu"), Backend([model], "edgetpu")
    assert [each.finding().values["device"] for each in (first, second)] == ["usb:0", "usb:1"]
    tpu.set(devices="uu")

    for name in ("", ":0", "usb", "usb:1"):
        with pytest.raises(DeviceBusyError, match="in use by another DBM process"):
            Backend([model], "edgetpu", name)
    monkeypatch.setattr("dbm_perception.cli.doctor.find_spec", lambda name: None)  # it stops short of ROS
    main(["doctor", "--config", str(write_config(tmp_path / "cabin.yaml", model=model.path))])

    assert "as it should be while the classifier runs" in capsys.readouterr().out
    assert tpu.events(here=False) + tpu.events(here=True) == []
    first.close()
    second.close()


@pytest.mark.parametrize(
    ("mode", "devices", "cause"),
    [
        ("work", "", "no Edge TPU matches 'any' (attached: none)"),
        ("segfault", "u", "crashed with SIGSEGV: it must match"),
        ("refuse", "u", "Failed to load delegate"),
        ("hang", "u", "hung"),
    ],
)
def test_auto_falls_back_and_says_why_and_edgetpu_fails(tpu, model, monkeypatch, mode, devices, cause):
    tpu.set(mode, devices)
    if mode == "hang":
        monkeypatch.setattr(edgetpu, "PROBE_TIMEOUT", 1.0)

    fallen_back = Backend([model], "auto").finding()
    with pytest.raises(DbmError, match=r"^backend edgetpu: [^\n]+$") as refusal:
        Backend([model], "edgetpu")  # not busy, so the first has let go of the lock

    assert fallen_back.values["backend"] == "cpu"
    assert cause in fallen_back.message
    assert cause in str(refusal.value)
    assert tpu.events(here=True) == []


def test_without_the_library(model, monkeypatch, tmp_path):
    monkeypatch.setattr(edgetpu, "LIBRARY", str(tmp_path / edgetpu.LIBRARY))
    assert "install the Edge TPU runtime" in Backend([model]).finding().message


def test_a_model_that_is_not_compiled_never_opens_the_device(tpu, colour_model):
    with pytest.raises(DbmError, match="dbm-train compile"):
        Backend([ModelFolder.open(colour_model)], "edgetpu")
    assert tpu.events(here=False) == []


def test_cpu_never_opens_the_device(tpu, model):
    assert Backend([model], "cpu").finding().message == "the CPU"
    assert tpu.events(here=False) == []


def test_a_required_device_that_is_missing_stops_the_start(tpu, model, tmp_path):
    config = write_config(tmp_path / "cabin.yaml", model=model.path, backend="edgetpu", tpu_device="pci")
    with pytest.raises(DbmError, match=r"^backend edgetpu: no Edge TPU matches 'pci' \(attached: usb:0\)$"):
        plan_nodes(Request(str(config)))
