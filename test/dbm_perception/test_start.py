"""What is checked, and what is loaded, before a node is spawned."""

import subprocess
import sys

import pytest

from dbm_perception.dds_profile import NODE_PROFILE
from dbm_perception.errors import DbmError
from dbm_perception.launch_plan import Request, plan_nodes
from dbm_perception.model.folder import ModelFolder, write_model_folder
from dbm_perception.preflight import checked_plans
from support.bags import write_config

IMPORT_EVERYTHING = """
import importlib, pkgutil, sys, dbm_perception
for module in pkgutil.walk_packages(dbm_perception.__path__, "dbm_perception."):
    try:
        importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        if error.name != "rclpy" and not error.name.endswith(("_msgs", "_interfaces")):
            raise
"""


def packages_after(code):
    output = subprocess.check_output([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], text=True)
    return {name.partition(".")[0] for name in output.split()}


def test_the_run_time_never_imports_torch_or_the_training_package(colour_model):
    use = f"dbm_perception.cli.main.main(['classify', '--model', {str(colour_model)!r}, 'missing.jpg'])"
    loaded = packages_after(IMPORT_EVERYTHING + use)
    assert "cv2" in loaded
    assert not loaded & {"torch", "timm", "dbm_training"}


def test_the_monitor_loads_neither_opencv_nor_litert():
    assert not packages_after("import dbm_perception.monitor.monitor") & {"cv2", "ai_edge_litert"}


def test_what_starts_the_nodes_needs_the_standard_library_alone():
    loaded = packages_after("import dbm_perception.cli.main, dbm_perception.cli.run") - packages_after("")
    assert loaded - sys.stdlib_module_names == {"dbm_perception"}


def test_a_model_that_litert_cannot_run_stops_the_start(colour_model, tmp_path):
    model = ModelFolder.open(colour_model)
    bad = write_model_folder(tmp_path / "bad", model.manifest, model.files() | {"backbone.tflite": b"not a flatbuffer"})
    with pytest.raises(DbmError, match=f"^model {bad.path}: LiteRT cannot load the backbone"):
        plan_nodes(Request(model=str(bad.path)))


def test_only_the_named_nodes_are_planned(colour_model, tmp_path):
    config = str(write_config(tmp_path / "cabin.yaml", model=colour_model, use_sim_time=True))
    (plan,) = checked_plans(Request(config, only=["driver_monitor", "driver_monitor"]))
    assert (plan.name, plan.parameters["use_sim_time"]) == ("driver_monitor", True)
    with pytest.raises(DbmError, match=r"no node 'monitor' .* driver_monitor, view_classifier"):
        checked_plans(Request(config, only=["monitor"]))


def test_the_nodes_get_a_dds_profile_unless_the_user_has_chosen_one(monkeypatch):
    variable = "FASTRTPS_DEFAULT_PROFILES_FILE"
    for name in (variable, "FASTDDS_DEFAULT_PROFILES_FILE"):
        monkeypatch.delenv(name, raising=False)
    assert [plan.environment[variable] for plan in checked_plans(Request())] == [str(NODE_PROFILE)] * 2
    assert NODE_PROFILE.is_file()

    monkeypatch.setenv(variable, "mine.xml")
    assert [plan.environment for plan in checked_plans(Request())] == [{}, {}]
