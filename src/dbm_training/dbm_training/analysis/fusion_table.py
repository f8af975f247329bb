"""What each further camera is worth, and how the monitor's fusion compares with simpler rules."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.model.probability import softmax
from dbm_perception.monitor.fusion import fuse
from dbm_perception.progress import progress
from dbm_training.analysis.mapping import NO_LABEL, LabelMapping
from dbm_training.analysis.outputs import Outputs
from dbm_training.calibration.temperature import moments

_MAX_CAMERAS = 8
_TIE_BREAK = 1e-6
_log = logging.getLogger(__name__)


def _frames_by_subset(outputs: Outputs, labels: Array) -> dict[tuple[str, ...], Array]:
    """For each subset of cameras, the (moments, cameras) frame indices of the moments that all of them saw."""
    subsets = defaultdict(list)
    for frames in moments(outputs.samples):
        frame_of = {outputs.samples[frame].view: frame for frame in frames}
        if len(frame_of) > _MAX_CAMERAS:
            _log.warning("No fusion table: more than %d cameras have too many subsets", _MAX_CAMERAS)
            return {}
        if len(frame_of) > 1 and labels[frames[0]] != NO_LABEL:
            for count in range(1, len(frame_of) + 1):
                for cameras in combinations(sorted(frame_of), count):
                    subsets[cameras].append([frame_of[camera] for camera in cameras])
    return {cameras: np.array(subsets[cameras]) for cameras in sorted(subsets, key=lambda names: (len(names), names))}


def _rule_scores(
    outputs: Outputs, frames: Array, labels: Array, mapping: LabelMapping, pooling: Sequence[float]
) -> dict[str, dict[str, float]]:
    views = outputs.probabilities[frames]
    usable = ~(outputs.unfamiliar[frames] | outputs.blocked[frames])
    mean, votes = views.mean(axis=1), np.eye(views.shape[2])[views.argmax(axis=2)].mean(axis=1)
    fused = {
        "best_single": max(views.swapaxes(0, 1), key=lambda view: mapping.accuracy(view, labels)),
        "vote": (1 - _TIE_BREAK) * votes + _TIE_BREAK * mean,
        "mean": mean,
        "raw_product": softmax(outputs.logits[frames].sum(axis=1)),
        "ours": np.array([fuse(row[ok] if ok.any() else row, pooling) for row, ok in zip(views, usable, strict=True)]),
    }
    return {rule: mapping.accuracy_and_ece(probabilities, labels) for rule, probabilities in fused.items()}


def _average(subsets: Sequence[dict[str, Any]]) -> dict[str, dict[str, float]]:
    weights = [subset["moments"] for subset in subsets]
    return {
        rule: {
            name: float(np.average([subset["rules"][rule][name] for subset in subsets], weights=weights))
            for name in scores
        }
        for rule, scores in subsets[0]["rules"].items()
    }


def fusion_table(
    outputs: Outputs, labels: Array, mapping: LabelMapping, pooling_temperatures: Sequence[float]
) -> dict[str, Any] | None:
    """None unless two cameras share a moment."""
    subsets, by_count = [], defaultdict(list)
    for cameras, frames in progress(_frames_by_subset(outputs, labels).items(), "Fusing"):
        rules = _rule_scores(outputs, frames, labels[frames[:, 0]], mapping, pooling_temperatures)
        subsets.append({"cameras": list(cameras), "moments": len(frames), "rules": rules})
        by_count[len(cameras)].append(subsets[-1])
    summary = [{"views": count, "subsets": len(rows), "rules": _average(rows)} for count, rows in by_count.items()]
    return {"by_views": summary, "subsets": subsets} if subsets else None
