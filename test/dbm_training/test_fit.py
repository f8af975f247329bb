import json
from pathlib import Path

import numpy as np
import pytest
import torch
from ai_edge_litert.interpreter import Interpreter

from dbm_perception.camera.picture import picture_from_file
from dbm_perception.cli.main import main as dbm
from dbm_perception.errors import DbmError
from dbm_perception.model.backbone import Backbone
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.probability import unit_length
from dbm_training import fit
from dbm_training.cli.main import main
from dbm_training.data.manifest import read_manifest
from dbm_training.export.backbones import exported_backbones
from dbm_training.export.package import require_faithful_int8
from dbm_training.network.weights import starting_network, stored_network
from dbm_training.training.recipe import folder_recipe, load_recipe
from support.tinted_data import ACTIONS, LEARNING, QUICK, settings, write_manifest


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    return write_manifest(tmp_path_factory.mktemp("data"), views=["side"], frames=8)


@pytest.fixture(scope="module")
def fitted(manifest):
    out = manifest.parent / "model"
    assert main(["fit", "--data", str(manifest), "--out", str(out), *settings(**LEARNING)]) == 0
    return ModelFolder.open(out)


def test_one_view_trains_into_a_folder_that_classifies(fitted, manifest, capsys):
    fitted.verify()
    rows = read_manifest(manifest).split("test")

    options = ["--model", str(fitted.path), "--precision", "float", "--json"]
    assert dbm(["classify", *options, *(row.path for row in rows)]) == 0

    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    top_1 = np.mean([record["action"] == row.action for record, row in zip(records, rows, strict=True)])
    assert top_1 == pytest.approx(fitted.manifest.variants["float"].scores["test"]["accuracy"], abs=1e-3)
    assert top_1 > 0.9
    assert (tuple(fitted.manifest.actions), fitted.manifest.views) == (ACTIONS, ["side"])
    assert not list(manifest.parent.glob("*.checkpoint"))


@pytest.mark.parametrize(("precision", "similarity", "scale"), [("float", 0.9999, 0.01), ("int8", 0.95, 0.2)])
def test_the_exported_backbone_gives_pytorchs_features(fitted, manifest, precision, similarity, scale):
    preprocessing, model = fitted.manifest.preprocessing, fitted.read(fitted.manifest.variants[precision].backbone)
    pictures = [picture_from_file(Path(row.path), preprocessing.size) for row in read_manifest(manifest).split("test")]
    backbone = Backbone(model, preprocessing)

    with torch.no_grad():
        expected = stored_network(fitted, folder_recipe(fitted))(torch.from_numpy(np.stack(pictures))).features.numpy()
    exported = np.stack([backbone.features(picture) for picture in pictures])

    assert (unit_length(exported) * unit_length(expected)).sum(axis=1).mean() > similarity
    assert np.linalg.norm(exported) == pytest.approx(np.linalg.norm(expected), rel=scale)
    assert "TRANSPOSE" not in {each["op_name"] for each in Interpreter(model_content=model)._get_ops_details()}


def test_export_makes_the_folder_afresh_with_other_settings(fitted, manifest, tmp_path, capsys):
    command = ["export", "--model", str(fitted.path), "--data", str(manifest), "--out", str(tmp_path / "cpu")]

    assert main([*command, "--set", "width=32"]) == 1
    assert "'width' cannot be set after training" in capsys.readouterr().err
    assert main([*command, "--set", "int8=false"]) == 0

    variants = ModelFolder.open(tmp_path / "cpu").manifest.variants
    assert list(variants) == ["float"]
    assert variants["float"].scores["test"]["accuracy"] == fitted.manifest.variants["float"].scores["test"]["accuracy"]


def test_a_failed_export_leaves_no_folder_and_keeps_the_training(manifest, tmp_path, monkeypatch):
    def refuse(*_):
        raise DbmError("no")

    monkeypatch.setattr(fit, "package", refuse)

    assert main(["fit", "--data", str(manifest), "--out", str(tmp_path / "model"), *settings(epochs=1)]) == 1
    assert [file.name for file in tmp_path.iterdir()] == ["model.checkpoint"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file.with_name("1.jpg").unlink(), "line 2: there is no file"),
        (lambda file: file.with_name("1.jpg").write_bytes(b"text"), "1.jpg: the data is neither JPEG nor PNG"),
        (lambda file: file.write_text(file.read_text().replace(",c,val", ",a,val")), "driver 'a' is in two splits"),
        (lambda file: file.write_text(file.read_text().replace(",val", ",test")), "no 'val' rows"),
        (lambda file: file.write_text(file.read_text().replace(",texting_left,", ",juggling,")), "--kind juggling="),
        (lambda file: (file.parent / "model" / "old").mkdir(parents=True), "never overwritten"),
    ],
)
def test_bad_input_stops_with_one_line(tmp_path, capsys, damage, cause):
    manifest = write_manifest(tmp_path, frames=1)
    damage(manifest)

    assert main(["fit", "--data", str(manifest), "--out", str(tmp_path / "model"), *settings()]) == 1

    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_more_than_two_points_lost_to_quantisation_fail_the_export():
    require_faithful_int8({"accuracy": 0.9, "frames": 1000}, {"accuracy": 0.88})
    with pytest.raises(DbmError, match=r"loses 2\.1 points"):
        require_faithful_int8({"accuracy": 0.9, "frames": 1000}, {"accuracy": 0.879})


@pytest.mark.parametrize(
    ("name", "refusal"), [("paper", None), ("paper_squeezenet", None), ("paper_mobilenetv3", "HARD_SWISH")]
)
def test_each_of_the_papers_backbones_exports_or_is_refused_with_the_reason(manifest, name, refusal):
    recipe = load_recipe(name, QUICK | {"int8": True})
    network, rows = starting_network(recipe, list(ACTIONS), 1).eval(), read_manifest(manifest).samples[:2]
    if refusal:
        with pytest.raises(DbmError, match=f"{refusal}.*int8=false"):
            exported_backbones(network, rows, recipe)
        return
    picture = picture_from_file(Path(rows[0].path), recipe.size)

    exported = Backbone(exported_backbones(network, rows, recipe)["float"], network.backbone.preprocessing)

    expected = network(torch.from_numpy(picture)[None]).features[0].detach().numpy()
    np.testing.assert_allclose(exported.features(picture), expected, atol=1e-3 * np.abs(expected).max())
