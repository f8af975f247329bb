"""`dbm-train evaluate`: every analysis of one model on one set of pictures."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.probability import softmax
from dbm_training.analysis.confidence import calibration_scores, class_frequencies
from dbm_training.analysis.embedding import MIN_TSNE_POINTS, tsne, view_probe
from dbm_training.analysis.figures import scatter_figure
from dbm_training.analysis.fusion_table import fusion_table
from dbm_training.analysis.mapping import NO_LABEL, LabelMapping
from dbm_training.analysis.outputs import ExportedModel
from dbm_training.analysis.report import write_report
from dbm_training.analysis.scores import mapped_scores
from dbm_training.data.manifest import Dataset, Sample

_MAX_EMBEDDED = 1200


def _scatters(stages: Mapping[str, Array], samples: Sequence[Sample]) -> dict[str, str]:
    if len(samples) < MIN_TSNE_POINTS:
        return {}
    points = {f"{stage} disentanglement": tsne(features) for stage, features in stages.items()}
    return {
        column: scatter_figure(points, np.array([getattr(sample, column) for sample in samples]))
        for column in ("view", "action")
    }


def evaluate(
    model: ExportedModel,
    data: Dataset,
    samples: Sequence[Sample],
    mapping: LabelMapping,
    about: Mapping[str, str],
    out: Path,
) -> dict[str, Any]:
    """Writes metrics.json and report.html into `out`. The rest of `data` only tells common classes from rare."""
    labels = mapping.labels(samples)
    embedded = np.sort(np.random.default_rng(0).permutation(len(samples))[:_MAX_EMBEDDED])
    outputs = model.run(samples, features_of=set(embedded.tolist()))
    scored, views = labels != NO_LABEL, outputs.views
    methods = {
        "raw": mapping.summed(softmax(outputs.logits[scored])),
        "model": mapping.summed(outputs.probabilities[scored]),
    }
    frequencies = class_frequencies(data, mapping.classes)
    stages = {"before": outputs.features, "after": model.heads.action.disentangle(outputs.features)}
    metrics = {
        "about": {**model.description(), **about},
        **mapped_scores(outputs, labels, mapping),
        "calibration": calibration_scores(methods, labels[scored], mapping.classes, views[scored], frequencies),
        "fusion": fusion_table(outputs, labels, mapping, model.variant.pooling_temperatures),
        "view_probe": {
            "frames": len(embedded),
            "views": len(np.unique(views[embedded])),
            **{stage: view_probe(features, views[embedded]) for stage, features in stages.items()},
        },
    }
    scatters = _scatters(stages, [samples[index] for index in embedded.tolist()])
    write_report(out, "evaluation.html", metrics, scatters=scatters, classes=mapping.classes)
    return metrics
