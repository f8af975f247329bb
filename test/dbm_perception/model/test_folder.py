import io
import json

import numpy as np
import pytest

from dbm_perception.atomic import atomic_folder
from dbm_perception.errors import DbmError
from dbm_perception.model.folder import MANIFEST_NAME, ModelFolder, heads_file, write_model_folder
from support.models import tint_heads, write_colour_model
from support.pictures import ACTIONS


@pytest.fixture
def folder(tmp_path):
    return write_colour_model(tmp_path / "model")


def refusal(folder):
    with pytest.raises(DbmError) as caught:
        ModelFolder.open(folder).verify()
    message = str(caught.value)
    assert str(folder) in message
    assert "\n" not in message
    return message


def test_a_copy_is_the_same_model_and_other_heads_are_another(folder, tmp_path):
    model = ModelFolder.open(folder)
    write_model_folder(tmp_path / "copy", model.manifest, model.files())
    other = ModelFolder.open(write_colour_model(tmp_path / "other", action_bias=np.zeros(5))).manifest
    assert ModelFolder.open(tmp_path / "copy").manifest == model.manifest
    assert other.model_id != model.manifest.model_id
    assert other.actions_id == model.manifest.actions_id


def test_a_missing_or_empty_folder(tmp_path):
    assert "no such folder" in refusal(tmp_path / "missing")
    assert "has no model.json" in refusal(tmp_path)


@pytest.mark.parametrize("name", ["backbone.tflite", "heads.npz"])
def test_a_file_that_is_cut_off_or_missing(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-1])
    assert f"{name} is corrupt" in refusal(folder)
    (folder / name).unlink()
    assert f"cannot read {name}" in refusal(folder)


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b"{}", b"null", b"\xff\xfe\xfd"])
def test_a_manifest_that_is_no_manifest(folder, content):
    (folder / MANIFEST_NAME).write_bytes(content)
    assert "corrupt" in refusal(folder)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 2, "actions": None}, "format version 2 needs a newer DBM"),
        ({"actions": {"normal_driving": "attentive", "sleeping": "asleep"}}, "actions.sleeping"),
        ({"actions": {"normal_driving": "attentive", "sleeping": "drowsy"}}, "5 outputs for 2 actions"),
        ({"variants": {"float": {"backbone": "../other.tflite", "heads": "heads.npz"}}}, "variants.float.backbone"),
        ({"variants": {"float": {"backbone": "other.tflite", "heads": "heads.npz"}}}, "no checksum of other.tflite"),
    ],
)
def test_an_edited_manifest(folder, changes, cause):
    file = folder / MANIFEST_NAME
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))
    assert cause in refusal(folder)


def test_heads_that_are_empty_incomplete_or_pickled(folder, tmp_path):
    model, arrays = ModelFolder.open(folder), tint_heads(ACTIONS).to_arrays()
    incomplete, pickled = io.BytesIO(), io.BytesIO()
    np.savez(incomplete, **dict(list(arrays.items())[1:]))
    np.savez(pickled, **arrays | {"caring.floor": np.array({}, object)})
    whole = heads_file(tint_heads(ACTIONS))
    for index, content in enumerate([b"", whole[:100], incomplete.getvalue(), pickled.getvalue()]):
        bad = write_model_folder(tmp_path / str(index), model.manifest, model.files() | {"heads.npz": content})
        assert "heads.npz is corrupt" in refusal(bad.path)


def test_a_half_written_folder_never_has_its_name(tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path / "model") as draft:
        (draft / "backbone.tflite").write_bytes(b"half")
        assert not (tmp_path / "model").exists()
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_an_empty_folder_is_filled_and_a_model_is_never_overwritten(tmp_path):
    write_colour_model(tmp_path)
    with pytest.raises(DbmError, match="never overwritten"):
        write_colour_model(tmp_path, actions=ACTIONS[:2])
    assert list(ModelFolder.open(tmp_path).manifest.actions) == ACTIONS
