import numpy as np
import pytest

from dbm_perception.model.backend import Backend
from dbm_perception.model.folder import ModelFolder
from dbm_perception.status import Status
from dbm_training.adaptation import adapter, backbone
from dbm_training.adaptation.folds import make_plan
from dbm_training.cli.main import main
from dbm_training.data.manifest import Dataset, Sample
from support.models import write_colour_model
from support.pictures import ACTIONS, STRANGE, picture_of
from support.tinted_data import write_manifest

ONE, TWO = {"a": "train"}, {"a": "train", "b": "train"}


@pytest.fixture(autouse=True)
def few_copies(monkeypatch):
    monkeypatch.setattr(adapter, "_PERTURBED_FRAMES", 100)
    monkeypatch.setattr(adapter, "_STRAYS", 30)


def new_cabin(action, seed=0, size=(160, 120)):
    """Here texting with the left hand looks mostly like normal driving."""
    if action != "texting_left":
        return picture_of(action, seed, size)
    return (0.4 * picture_of(action, seed, size) + 0.6 * picture_of("normal_driving", seed, size)).astype(np.uint8)


def adapt(model, manifest, *options):
    out = manifest.parent / "adapted"
    status = main(["adapt", "--model", str(model), "--data", str(manifest), "--out", str(out), *options])
    return ModelFolder.open(out) if status == 0 else None


def seen(folder, picture, wheel_side="left"):
    prediction = Backend([folder], "cpu").classifier(folder, wheel_side).classify(picture)
    return list(folder.manifest.actions)[prediction.probabilities.argmax()], prediction.status


def test_it_learns_the_cabin_keeps_the_other_actions_and_leaves_the_original(tmp_path, capsys):
    source = ModelFolder.open(write_colour_model(tmp_path / "source", compiled=True))
    files = source.files()

    adapted = adapt(source.path, write_manifest(tmp_path / "data", drivers=TWO, picture=new_cabin))

    assert "Scores on drivers that were left out of the fit" in capsys.readouterr().out
    for variant in adapted.manifest.variants.values():
        assert variant.scores["before"]["accuracy"] < 0.7
        assert variant.scores["after"]["accuracy"] > 0.95
    for action in ACTIONS:
        assert seen(adapted, new_cabin(action, 999, (176, 128))) == (action, Status.OK)
    assert ModelFolder.open(source.path).files() == files
    assert adapted.read(adapted.manifest.variants["int8"].edgetpu_backbone) == files["backbone.tflite"]
    assert adapted.manifest.actions_id == source.manifest.actions_id != adapted.manifest.model_id


def test_one_driver_in_one_recording_is_not_validated(colour_model, tmp_path, capsys):
    adapted = adapt(colour_model, write_manifest(tmp_path, drivers=ONE))

    assert "Not validated" in capsys.readouterr().out
    assert adapted.manifest.variants["float"].scores == {}
    assert adapted.manifest.training["adaptations"][0]["scored_on"] == "not validated"


def test_an_action_of_ones_own_is_added_and_becomes_familiar(colour_model, tmp_path, capsys):
    manifest = write_manifest(tmp_path, drivers=TWO, actions=["normal_driving", STRANGE])

    assert adapt(colour_model, manifest) is None
    assert f"--kind {STRANGE}=" in capsys.readouterr().err
    adapted = adapt(colour_model, manifest, "--kind", f"{STRANGE}=hands_busy")

    assert list(adapted.manifest.actions) == [*ACTIONS, STRANGE]
    assert seen(adapted, picture_of(STRANGE, 999, (176, 128))) == (STRANGE, Status.OK)


def test_a_right_hand_drive_recording_keeps_the_drivers_own_left(colour_model, tmp_path):
    def mirrored(action, seed, size=(160, 120)):
        twin = {"texting_left": "texting_right", "texting_right": "texting_left"}.get(action, action)
        return np.ascontiguousarray(new_cabin(twin, seed, size)[:, ::-1])

    adapted = adapt(colour_model, write_manifest(tmp_path, drivers=TWO, picture=mirrored), "--wheel-side", "right")

    for action in ("texting_left", "texting_right"):
        assert seen(adapted, mirrored(action, 999, (176, 128)), "right")[0] == action


@pytest.mark.parametrize(
    ("actions", "cause"), [(["normal_driving"], "two or more actions"), (ACTIONS[1:3], "no normal_driving")]
)
def test_too_few_actions_are_refused(colour_model, tmp_path, capsys, actions, cause):
    assert adapt(colour_model, write_manifest(tmp_path, drivers=ONE, actions=actions)) is None
    assert cause in capsys.readouterr().err


def test_the_full_mode_changes_the_backbone(tmp_path, monkeypatch):
    monkeypatch.setattr(backbone, "_PICTURES", 100)
    source = ModelFolder.open()

    adapted = adapt(source.path, write_manifest(tmp_path, drivers={"a": "train", "b": "val"}), "--full")

    adapted.verify()
    for variant in adapted.manifest.variants.values():
        assert adapted.read(variant.backbone) != source.read(variant.backbone)
        assert variant.scores["after"]["accuracy"] > variant.scores["before"]["accuracy"]
    assert adapted.manifest.actions == source.manifest.actions


def rows(*groups):
    return Dataset(
        [
            Sample(f"{driver}{recording}{frame}", "normal_driving", "side", driver, split, recording=recording)
            for driver, recording, split in groups
            for frame in range(3)
        ]
    )


def test_frames_are_held_out_by_driver_and_else_by_recording():
    by_driver = make_plan(rows(("a", "1", "train"), ("a", "2", "train"), ("b", "3", "train")), 4)
    by_recording = make_plan(rows(("a", "1", "train"), ("a", "2", "train")), 4)
    with_val = make_plan(rows(("a", "1", "train"), ("b", "2", "train"), ("c", "3", "val")), 4)

    assert [{row.recording for row in fold} for fold in by_driver.folds] == [{"1", "2"}, {"3"}]
    assert [{row.recording for row in fold} for fold in by_recording.folds] == [{"1"}, {"2"}]
    assert (with_val.folds, with_val.held_out) == ([], "the val drivers")
    assert {row.driver for row in with_val.fitted} == {"a", "b"}
