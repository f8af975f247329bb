from pathlib import Path

import numpy as np
import pytest

from dbm_perception.camera.picture import picture_from_file
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import DRIVER_100_ACTIONS
from dbm_perception.model.backend import Backend
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.probability import softmax
from dbm_perception.status import Status
from dbm_training.analysis.confidence import calibration_scores
from dbm_training.analysis.embedding import tsne, view_probe
from dbm_training.analysis.mapping import COARSER_ACTIONS, LabelMapping
from dbm_training.analysis.outputs import ExportedModel
from dbm_training.analysis.scores import model_scores
from dbm_training.data.importers.names import TEN_CLASS_FOLDERS
from support.models import write_colour_model
from support.pictures import ACTIONS, STRANGE
from support.reports import tinted_sample


def test_built_in_mappings_apply_only_where_the_finer_action_is_lacking():
    ten = set(TEN_CLASS_FOLDERS.values())
    assert LabelMapping(DRIVER_100_ACTIONS, ten).renamed == COARSER_ACTIONS
    assert LabelMapping(DRIVER_100_ACTIONS, DRIVER_100_ACTIONS).renamed == {}
    assert LabelMapping(DRIVER_100_ACTIONS, {"normal_driving"}).renamed == {}
    assert "looking_right" not in LabelMapping(DRIVER_100_ACTIONS, ten, {"looking_right": "looking_right"}).renamed


def test_the_top_action_is_chosen_before_summing_and_among_all():
    mapping = LabelMapping(["yawning", "operating_gps", "adjusting_radio"], {"adjusting_radio"})
    probabilities, labels = np.array([[0.4, 0.3, 0.3], [0.1, 0.8, 0.1]]), np.array([1, 1])
    assert mapping.accuracy(probabilities, labels) == 0.5
    assert mapping.accuracy(probabilities, labels, top=2) == 1
    summed = np.array([[0.4, 0.6], [0.1, 0.9]])
    assert mapping.summed(probabilities) == pytest.approx(summed)
    assert softmax(mapping.summed_logits(np.log(probabilities) + 900)) == pytest.approx(summed)


@pytest.mark.parametrize("wheel_side", ["left", "right"])
def test_outputs_are_those_of_the_vehicles_classifier(tmp_path, wheel_side):
    # A bias to one side, or a mirror would change nothing.
    folder = ModelFolder.open(write_colour_model(tmp_path / "model", action_bias=np.array([0.0, 9, 0, 0, 0])))
    samples = [tinted_sample(tmp_path, action) for action in (*ACTIONS, STRANGE)]
    outputs = ExportedModel(folder, wheel_side=wheel_side).run(samples)
    classifier = Backend([folder], "cpu").classifier(folder, wheel_side)
    for index, sample in enumerate(samples):
        expected = classifier.classify(picture_from_file(Path(sample.path), folder.manifest.preprocessing.size))
        assert outputs.probabilities[index] == pytest.approx(expected.probabilities)
        assert outputs.unfamiliar[index] == (expected.status == Status.UNFAMILIAR)
    assert softmax(outputs.logits) == pytest.approx(outputs.probabilities, abs=1e-5)  # its temperature is 1


def test_scores_under_a_users_mapping(colour_model, tmp_path):
    samples = [
        tinted_sample(tmp_path, "texting_left", "texting"),
        tinted_sample(tmp_path, "texting_right", "texting"),
        tinted_sample(tmp_path, "normal_driving", view="front"),
        tinted_sample(tmp_path, "sleeping", "normal_driving", view="front"),
        tinted_sample(tmp_path, STRANGE, "knitting"),
    ]
    own = {"texting_left": "texting", "texting_right": "texting"}
    scores = model_scores(ModelFolder.open(colour_model), samples, own_mapping=own)
    assert (scores["frames"], scores["accuracy"], scores["top_5"]) == (4, 0.75, 1)
    assert scores["recall_by_action"] == {"normal_driving": 0.5, "texting": 1}
    assert scores["confusion"]["normal_driving"] == {"normal_driving": 1, "sleeping": 1}
    assert {view: row["accuracy"] for view, row in scores["views"].items()} == {"front": 0.5, "side": 1}
    assert scores["left_out"] == {"knitting": 1}
    assert scores["unfamiliar_by_action"] == {"knitting": 1, "normal_driving": 0, "texting": 0}
    with pytest.raises(DbmError, match="knows none of the actions texting"):
        model_scores(ModelFolder.open(colour_model), samples[:2])


def test_rare_classes_are_those_rare_in_training():
    labels, probabilities = np.array([0, 0, 0, 1, 2]), np.tile([0.8, 0.1, 0.1, 0], (5, 1))
    scores = calibration_scores({"raw": probabilities}, labels, "abcd", None, np.array([1, 5, 9, 99]))
    assert scores["common_classes"] == ["c", "b"]
    errors = {group: row["methods"]["raw"]["ece"] for group, row in scores["groups"].items()}
    assert errors == pytest.approx({"all": 0.2, "common": 0.8, "rare": 0.2})
    assert {name: row["frames"] for name, row in scores["classes"].items()} == {"a": 3, "b": 1, "c": 1}


def test_the_view_probe_finds_views_only_where_they_are():
    views = np.repeat(["a", "b"], [300, 100])
    noise = np.random.default_rng(0).normal(size=(400, 200))
    assert view_probe(noise + (views == "a")[:, None], views) == 1
    assert view_probe(noise, views) == pytest.approx(0.5, abs=0.07)
    assert view_probe(noise[:300], views[:300]) is None


def test_tsne_survives_identical_features():
    assert np.isfinite(tsne(np.ones((10, 4)))).all()
