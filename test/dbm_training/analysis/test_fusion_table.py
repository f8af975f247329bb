import numpy as np
import pytest

from dbm_perception.model.probability import softmax
from dbm_perception.monitor.fusion import fuse
from dbm_training.analysis.fusion_table import fusion_table
from dbm_training.analysis.mapping import LabelMapping
from dbm_training.analysis.outputs import Outputs
from dbm_training.data.manifest import Sample

MAPPING = LabelMapping(["right", "wrong"], {"right", "wrong"})


def table_of(*moments, unfamiliar="", pooling=()):
    """Each moment gives the cameras' probabilities of the right action. Raw logits are twice the calibrated ones."""
    samples = [Sample("", "right", view, "p1", "test", str(n)) for n, views in enumerate(moments) for view in views]
    probabilities = np.array([[chance, 1 - chance] for views in moments for chance in views.values()])
    refused = np.array([sample.view in unfamiliar for sample in samples])
    outputs = Outputs(samples, 2 * np.log(probabilities), probabilities, refused, np.zeros_like(refused), np.empty(0))
    return fusion_table(outputs, MAPPING.labels(samples), MAPPING, pooling)


def accuracies(row):
    return {rule: scores["accuracy"] for rule, scores in row["rules"].items()}


def test_one_sure_camera_outweighs_two_doubtful_ones_but_not_in_a_vote():
    table = table_of({"a": 0.99, "b": 0.4, "c": 0.4})
    assert ["".join(row["cameras"]) for row in table["subsets"]] == ["a", "b", "c", "ab", "ac", "bc", "abc"]
    assert accuracies(table["subsets"][-1]) == {"best_single": 1, "vote": 0, "mean": 1, "raw_product": 1, "ours": 1}
    assert [accuracies(row)["vote"] for row in table["by_views"]] == pytest.approx([1 / 3, 2 / 3, 0])


def test_unfamiliar_views_are_left_out_unless_none_is_left():
    moment = {"a": 0.01, "b": 0.9}
    assert accuracies(table_of(moment, unfamiliar="a")["subsets"][-1])["ours"] == 1
    assert table_of(moment, unfamiliar="ab") == table_of(moment)


def test_confidence_is_the_monitors_with_the_models_pooling_temperatures():
    views = np.array([[0.9, 0.1], [0.8, 0.2]])
    rules = table_of({"a": 0.9, "b": 0.8}, pooling=[1, 3])["subsets"][-1]["rules"]
    assert rules["ours"]["ece"] == pytest.approx(fuse(views, [1, 3])[1])
    assert rules["raw_product"]["ece"] == pytest.approx(softmax(2 * np.log(views).sum(axis=0))[1])


def test_a_subset_is_scored_on_the_moments_that_all_its_cameras_saw():
    table = table_of({"a": 0.9, "b": 0.9}, {"a": 0.9, "c": 0.9}, {"a": 0.9})
    moments = {"".join(row["cameras"]): row["moments"] for row in table["subsets"]}
    assert moments == {"a": 2, "b": 1, "c": 1, "ab": 1, "ac": 1}
    assert table_of({"a": 0.9}, {"b": 0.9}) is None
