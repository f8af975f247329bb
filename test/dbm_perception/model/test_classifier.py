from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import DRIVER_100_ACTIONS, mirrored_order
from dbm_perception.model.backend import Backend
from dbm_perception.model.folder import ModelFolder, heads_file, write_model_folder
from dbm_perception.status import Status
from support.models import PREPROCESSING, tint_heads, write_colour_model
from support.pictures import ACTIONS, STRANGE, picture_of


def classifier_of(path, wheel_side="left"):
    folder = ModelFolder.open(path)
    return Backend([folder], "cpu").classifier(folder, wheel_side)


def picture(action):
    return picture_of(action, size=PREPROCESSING.size)


def test_it_gives_a_distribution_and_its_temperature(colour_model):
    classifier = classifier_of(colour_model)
    for index, action in enumerate(ACTIONS):
        prediction = classifier.classify(picture(action))
        assert (prediction.status, prediction.probabilities.argmax(), prediction.temperature) == (Status.OK, index, 1)
        assert prediction.probabilities.sum() == pytest.approx(1)


def test_a_strange_picture_is_unfamiliar_and_still_has_probabilities(colour_model):
    prediction = classifier_of(colour_model).classify(picture(STRANGE))
    assert (prediction.status, len(prediction.probabilities)) == (Status.UNFAMILIAR, len(ACTIONS))


def test_with_the_wheel_on_the_right_left_and_right_stay_the_driver_s_own(colour_model):
    # A driver who texts with the left hand is, in a mirror, one in the model's cabin who texts with the right.
    mirror_image = np.ascontiguousarray(picture("texting_right")[:, ::-1])
    right_hand_drive = classifier_of(colour_model, "right").classify(mirror_image).probabilities
    left_hand_drive = classifier_of(colour_model).classify(picture("texting_right")).probabilities
    assert ACTIONS[right_hand_drive.argmax()] == "texting_left"
    assert right_hand_drive.max() == left_hand_drive.max()


def test_the_wheel_side_mirrors_the_picture(tmp_path):
    mirror_image = np.ascontiguousarray(picture("texting_left")[:, ::-1])
    lopsided = write_colour_model(tmp_path / "model", actions=["normal_driving", "texting_left"])
    assert classifier_of(lopsided, "right").classify(mirror_image).probabilities[1] > 0.99


def test_every_sided_action_has_its_twin():
    for action, twin in zip(DRIVER_100_ACTIONS, mirrored_order(DRIVER_100_ACTIONS), strict=True):
        swapped = action.replace("left", "right") if "left" in action else action.replace("right", "left")
        assert DRIVER_100_ACTIONS[twin] == swapped


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_output_that_is_not_finite_is_a_bad_frame(tmp_path, value):
    model = write_colour_model(tmp_path / "model", action_bias=[value, 0, 0, 0, 0])
    prediction = classifier_of(model).classify(picture("normal_driving"))
    assert (prediction.status, prediction.probabilities) == (Status.BAD_FRAME, None)
    assert "not finite" in prediction.detail


def test_whole_files_that_do_not_fit_together_are_refused_on_loading(colour_model, tmp_path):
    model, heads = ModelFolder.open(colour_model), tint_heads(ACTIONS)
    narrow = heads_file(replace(heads, gate=replace(heads.gate, projection=np.eye(8))))
    other_size = structs.replace(model.manifest, preprocessing=structs.replace(PREPROCESSING, width=64))
    cases = {
        "LiteRT cannot load the backbone": (model.manifest, {"backbone.tflite": b"not a flatbuffer"}),
        "not the manifest's size": (other_size, {}),
        "does not run": (model.manifest, {"heads.npz": narrow}),
    }
    for cause, (manifest, files) in cases.items():
        bad = write_model_folder(tmp_path / cause[:3], manifest, model.files() | files)
        with pytest.raises(DbmError, match=f"^model {bad.path}.*{cause}"):
            classifier_of(bad.path)
