import numpy as np
import pytest

from dbm_perception.model.heads import Caring
from dbm_perception.model.probability import softmax
from dbm_training.calibration.published import fit_published_caring, fit_published_temperature
from dbm_training.calibration.temperature import fit_temperature
from dbm_training.cli.main import main
from support.pictures import ACTIONS
from support.reports import manifest_of, report_of, tinted_sample


def clips(count, seed, overconfidence=(1, 5)):
    """Logits that are too sharp by one of two factors; the first feature tells by which."""
    rng = np.random.default_rng(seed)
    true_logits, kind = 2 * rng.normal(size=(count, 4)), rng.integers(2, size=count)
    labels = (true_logits + rng.gumbel(size=true_logits.shape)).argmax(axis=1)
    features = np.column_stack([4.0 * kind, rng.random((count, 3))])
    return features, true_logits * np.array(overconfidence)[kind, None], labels


def saved_arrays(val_count=20, test_count=20):
    arrays = {}
    for seed, (split, count) in enumerate((("val", val_count), ("test", test_count))):
        arrays |= zip((f"{split}_features", f"{split}_logits", f"{split}_labels"), clips(count, seed), strict=True)
        arrays[f"{split}_drivers"] = 10 * seed + np.arange(count) % 2
    return arrays


def test_another_models_logits_are_calibrated(tmp_path):
    arrays = saved_arrays(400, 3000)
    extras = {"classes": list("abcd"), "train_counts": [1, 2, 3, 4], "test_views": ["face", "body"] * 1500}
    np.savez(tmp_path / "i3d.npz", **arrays, **extras)
    metrics, page = report_of("calibrate", tmp_path / "out", "--logits", tmp_path / "i3d.npz")

    calibration = metrics["calibration"]
    scores = calibration["groups"]["all"]["methods"]
    for method in ("caring", "caring_regularised"):
        assert scores[method]["nll"] + 0.03 < scores["temperature_converged"]["nll"] < scores["raw"]["nll"]
    assert scores["caring"]["ece"] < scores["raw"]["ece"] / 2
    assert len({method["accuracy"] for method in scores.values()}) == 1
    assert (calibration["common_classes"], list(calibration["views"])) == (["d", "c"], ["body", "face"])
    assert "regularised CARING" in page

    written = np.load(tmp_path / "out" / "probabilities.npz", allow_pickle=False)
    for method in ("caring", "caring_regularised"):
        temperature = Caring(**np.load(tmp_path / "out" / f"{method}.npz")).temperature(arrays["test_features"])
        assert softmax(arrays["test_logits"] / temperature[:, None]) == pytest.approx(written[method], abs=1e-4)


def test_the_published_head_has_the_papers_size_and_floor():
    _, logits, labels = clips(60, 0, overconfidence=(0.2, 0.2))
    features = np.zeros((60, 1024))
    head = fit_published_caring(features, logits, labels)
    assert round(sum(array.size for array in vars(head).values()), -2) == 66_700
    assert 1 <= head.temperature(features).min() < 1.5


def test_gradient_descent_nears_the_best_temperature():
    _, logits, labels = clips(2000, 0, overconfidence=(2, 2))
    assert fit_published_temperature(logits, labels) == pytest.approx(fit_temperature(logits, labels), rel=0.1)


def test_a_model_folder_is_fitted_on_val_and_scored_on_test(colour_model, tmp_path):
    samples = [tinted_sample(tmp_path, action, driver="p2", split="val") for action in [*ACTIONS, *ACTIONS]]
    samples += [tinted_sample(tmp_path, "sleeping", action) for action in ("sleeping", "normal_driving", "knitting")]
    options = "--model", colour_model, "--data", manifest_of(tmp_path, samples), "--features", "backbone"
    metrics, _ = report_of("calibrate", tmp_path / "out", *options)
    group = metrics["calibration"]["groups"]["all"]
    assert (metrics["validation_frames"], group["frames"], group["methods"]["raw"]["accuracy"]) == (10, 2, 0.5)
    assert group["methods"]["model"] == pytest.approx(group["methods"]["raw"], rel=1e-4)  # its temperature is 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"val_labels": None}, "lacks the array val_labels"),
        ({"test_view": np.zeros(20)}, "'test_view' is none of"),
        ({"classes": np.array([{}, 1, 2, 3], object)}, "plain arrays"),
        ({"classes": list("aabc")}, "a name twice"),
        ({"test_features": np.ones((20, 5))}, "test_features must be numbers of shape (20, 4)"),
        ({"test_logits": np.ones((0, 4))}, "test_logits must be numbers"),
        ({"val_logits": np.full((20, 4), 0.25)}, "before the softmax"),
        ({"val_features": np.full((20, 4), np.nan)}, "NaN"),
        ({"val_labels": np.full(20, 4)}, "from 0 to 3"),
        ({"val_labels": np.full(20, 0.5)}, "must be integers"),
        ({"test_drivers": np.ones(20, int)}, "driver '1' is in two splits"),
        (None, "not a .npz file"),
    ],
)
def test_a_bad_file_is_one_line_and_no_folder(tmp_path, capsys, changes, cause):
    file = tmp_path / "saved.npz"
    if changes:
        np.savez(file, **{name: array for name, array in (saved_arrays() | changes).items() if array is not None})
    else:
        file.write_text("logits")
    assert main(["calibrate", "--logits", str(file), "--out", str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == [file]
