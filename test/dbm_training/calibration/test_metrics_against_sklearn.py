import numpy as np
import pytest
from sklearn import metrics as sklearn_metrics
from sklearn.calibration import calibration_curve

from dbm_perception.model import metrics
from dbm_perception.model.probability import softmax


@pytest.mark.parametrize("sharpness", [0.3, 1, 4])
def test_every_metric_agrees(sharpness):
    rng = np.random.default_rng(0)
    labels = rng.integers(8, size=2000)
    probabilities = softmax(sharpness * (rng.normal(size=(2000, 8)) + 1.5 * np.eye(8)[labels]))
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == labels
    share_right, mean_confidence = calibration_curve(right, confidence, n_bins=10, strategy="uniform")
    counts = np.histogram(confidence, 10, (0, 1))[0]
    briers = [sklearn_metrics.brier_score_loss(labels == index, probabilities[:, index]) for index in range(8)]

    assert metrics.frame_scores(probabilities, labels) == pytest.approx(
        {
            "accuracy": sklearn_metrics.accuracy_score(labels, probabilities.argmax(axis=1)),
            "ece": np.average(abs(share_right - mean_confidence), weights=counts[counts > 0]),
            "brier": sum(briers) / 2,
            "nll": sklearn_metrics.log_loss(labels, probabilities),
        }
    )
    assert metrics.accuracy(probabilities, labels, 5) == sklearn_metrics.top_k_accuracy_score(
        labels, probabilities, k=5
    )
    assert metrics.reliability(probabilities, labels)[0].tolist() == counts.tolist()
