"""`dbm-train calibrate`: each calibration method, fitted on validation data and scored on test data."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.errors import DbmError
from dbm_perception.model.probability import softmax
from dbm_training.analysis.confidence import calibration_scores
from dbm_training.analysis.logits import CalibrationData
from dbm_training.analysis.report import write_report
from dbm_training.calibration.caring import fit_caring
from dbm_training.calibration.published import fit_published_caring, fit_published_temperature
from dbm_training.calibration.temperature import fit_temperature

_log = logging.getLogger(__name__)


def _save(path: Path, arrays: Mapping[str, Any]) -> None:
    np.savez(path, **arrays)


def compare_calibrations(data: CalibrationData, about: Mapping[str, str], out: Path) -> dict[str, Any]:
    """Writes the report, metrics.json, the fitted heads and the test probabilities into `out`."""
    val, test = data.val, data.test
    drivers = np.zeros(len(val.labels)) if val.drivers is None else val.drivers
    if len(np.unique(drivers)) < 2:
        _log.warning("Without two validation drivers to check it on, regularised CARING stays near one temperature")
    single = {
        "temperature": fit_published_temperature(val.values, val.labels),
        "temperature_converged": fit_temperature(val.values, val.labels),
    }
    heads = {
        "caring": fit_published_caring(val.features, val.values, val.labels),
        "caring_regularised": fit_caring(val.features, val.values, val.labels, drivers),
    }
    temperatures: dict[str, float | Array] = {"raw": 1.0, **single}
    for method, head in heads.items():
        temperatures[method] = head.temperature(test.features)[:, None]
        if not np.isfinite(temperatures[method]).all():
            raise DbmError(f"the fit of {method} diverged: scale the features to about 1")
        _save(out / f"{method}.npz", vars(head))
    methods = {method: softmax(test.values / temperature) for method, temperature in temperatures.items()}
    if test.own_probabilities is not None:
        methods["model"] = test.own_probabilities
    _save(out / "probabilities.npz", {**methods, "labels": test.labels, "classes": data.classes})
    metrics = {
        "about": dict(about),
        "validation_frames": len(val.labels),
        "temperatures": single,
        "calibration": calibration_scores(methods, test.labels, data.classes, test.views, data.frequencies),
    }
    write_report(out, "calibration.html", metrics)
    return metrics
