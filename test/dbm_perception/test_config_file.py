import os

import pytest

from dbm_perception.bundled_files import CONFIG_FOLDER
from dbm_perception.config_file import load_config
from dbm_perception.errors import DbmError
from support.bags import write_config
from support.models import write_colour_model
from support.pictures import ACTIONS

SMALLEST = """\
/**:
  ros__parameters:
    cameras: [side, front]
    camera:
      side:  {topic: /cabin/side/image_raw}
      front: {topic: /cabin/front/image_raw/compressed}
"""


@pytest.fixture
def load(tmp_path, colour_model):
    def load_text(text, encoding="utf-8"):
        (tmp_path / "cabin.yaml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "cabin.yaml", colour_model)

    return load_text


def test_the_default_file_is_the_smallest_one(load, colour_model):
    assert load(SMALLEST) == load_config(None, colour_model)


@pytest.mark.parametrize("name", ["cabin.yaml", "autoware.yaml", "demo.yaml"])
def test_the_shipped_files_load(colour_model, name):
    config = load_config(CONFIG_FOLDER / name, colour_model)
    assert config.classifiers == {"view_classifier": config.monitor}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(load, encoding):
    assert load(SMALLEST.replace("\n", "\r\n"), encoding) == load(SMALLEST)


def test_dotted_names_are_nested_ones(load):
    assert load(SMALLEST + "    alerts.sleep: 2\n") == load(SMALLEST + "    alerts: {sleep: 2}\n")


@pytest.mark.parametrize("spelling", ["true", "True", "yes", "on"])
def test_use_sim_time_as_ros_spells_it(load, spelling):
    assert load(SMALLEST + f"    use_sim_time: {spelling}\n").use_sim_time is True


def test_a_node_s_section_outweighs_the_shared_one_wherever_it_stands(load):
    sections = "".join(
        f"/car/view_classifier_{name}:\n  ros__parameters: {{cameras: [{name}]}}\n" for name in ("side", "front")
    )
    config = load(sections + SMALLEST)
    assert [settings.cameras for settings in config.classifiers.values()] == [("side",), ("front",)]
    assert config.monitor.cameras == ("side", "front")


def test_a_model_is_found_from_the_file_and_one_on_the_command_line_from_here(tmp_path, colour_model, monkeypatch):
    file = write_config(tmp_path / "cabin.yaml", model=os.path.relpath(colour_model, tmp_path))
    monkeypatch.chdir(colour_model.parent)
    assert load_config(file).monitor.model == load_config(file, colour_model.name).monitor.model == str(colour_model)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no `name: value` lines"),
        ("cameras: [side]\n", "must stand under `/**:`"),
        (SMALLEST.replace("ros__", "ros_"), "with two underscores"),
        (SMALLEST.replace("    camera:", "\tcamera:"), "line 4: not valid YAML"),
        (SMALLEST + "    cameras: [side]\n", "duplicate key"),
        (SMALLEST + "    model: 2024-13-45\n", "not valid YAML"),
        (SMALLEST + "    use_sim_time: maybe\n", "parameter use_sim_time"),
        (SMALLEST + "    kinds: {yawning: attentive}\n", "kinds.yawning: the model has no such action"),
        (SMALLEST + "    kinds: {normal_driving: drowsy}\n", "no action of the model is attentive"),
        (SMALLEST.replace("/**", "driver_moniter"), "unknown node 'driver_moniter'"),
        (SMALLEST + "view_classifier-a:\n  ros__parameters: {}\n", "unknown node 'view_classifier-a'"),
        (SMALLEST + "view_classifier:\n  ros__parameters: {cameras: [side]}\n", "'front' must be in the `cameras`"),
        (SMALLEST + "driver_monitor:\n  ros__parameters: {cameras: [side]}\n", "'front' is classified, but"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_bad_file_is_refused_in_one_line(load, text, cause):
    with pytest.raises(DbmError, match=r"^[^\n]+$") as caught:
        load(text)
    assert cause in str(caught.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(DbmError, match=r"cabin\.yaml: No such file"):
        load_config(tmp_path / "cabin.yaml")


def test_models_that_cannot_be_fused_stop_the_start(tmp_path, colour_model):
    other = write_colour_model(tmp_path / "other", actions=ACTIONS[::-1])
    with pytest.raises(DbmError, match="other cannot be fused"):
        load_config(write_config(tmp_path / "cabin.yaml", model=colour_model, **{"camera.side.model": other}))
