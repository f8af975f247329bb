"""Thresholds on the metrics, for a team's CI."""

import argparse
from collections.abc import Mapping
from typing import Any

from dbm_perception.replay.options import non_negative_number, share

_LIMITS = {
    "min_accuracy": share,
    "max_accuracy_drop": share,
    "max_ece": share,
    "min_availability": share,
    "max_unknown_share": share,
    "max_false_alerts_per_hour": non_negative_number,
    "max_false_warnings_per_hour": non_negative_number,
    "max_missed_events": non_negative_number,
    "min_caught_in_time": share,
}


def add_limits(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("thresholds", "on the figures of the same name in metrics.json")
    for name, kind in _LIMITS.items():
        group.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar="0..1" if kind is share else "N")


def given_limits(arguments: argparse.Namespace) -> dict[str, float]:
    return {name: getattr(arguments, name) for name in _LIMITS if getattr(arguments, name) is not None}


def broken_limits(limits: Mapping[str, float], metrics: Mapping[str, Any]) -> list[str]:
    """A figure that could not be measured does not pass."""
    broken = []
    for name, limit in limits.items():
        bound, _, figure = name.partition("_")
        value = metrics[figure]
        if value is None:
            broken.append(f"{figure} has a threshold, but could not be measured")
        elif value < limit if bound == "min" else value > limit:
            broken.append(f"{figure} is {value:g}, {'below' if bound == 'min' else 'above'} the threshold {limit:g}")
    return broken
