"""`dbm eval`."""

import argparse
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dbm_perception.errors import DbmError
from dbm_perception.replay import options
from dbm_perception.replay.cabin import Cabin
from dbm_perception.replay.evaluation import Evaluation
from dbm_perception.replay.limits import add_limits, given_limits

_BAG_FAILED, _THRESHOLD_BROKEN = 1, 3
_HEADLINES = {
    "accuracy": "{:.1%}",
    "ece": "{:.3f}",
    "availability": "{:.1%}",
    "alerts": "{}",
    "false_alerts": "{}",
    "false_alerts_per_hour": "{:.1f}",
    "events": "{}",
    "missed_events": "{}",
    "late_events": "{}",
}
_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_labelled_bags(parser)
    parser.add_argument("--baseline", type=Path, metavar="DIR", help="a second model, to compare with")
    parser.add_argument(
        "--tolerance",
        type=options.non_negative_number,
        default=Evaluation.tolerance,
        metavar="SECONDS",
        help="how long after it is due an alert is still in time (default: %(default)g)",
    )
    parser.add_argument("--pictures", action="store_true", help="show the driver at each mistake in the report")
    parser.add_argument("--write-bag", action="store_true", help="also write the states and alerts as bags")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=options.count, metavar="N", help="bags at a time (default: one for each core)")
    where.add_argument("--dask", metavar="ADDRESS", help="of a Dask scheduler whose workers see the same files")
    add_limits(parser)
    parser.epilog = f"Exit status: {_BAG_FAILED} if a bag failed, else {_THRESHOLD_BROKEN} if a threshold is broken."


def _headline(metrics: Mapping[str, Any]) -> str:
    figures = [f"{key} {form.format(metrics[key])}" for key, form in _HEADLINES.items() if metrics[key] is not None]
    return f"{metrics['model']['name']}: {', '.join(figures)}"


def run(arguments: argparse.Namespace) -> int:
    if arguments.max_accuracy_drop is not None and not arguments.baseline:
        raise DbmError("--max-accuracy-drop needs a --baseline")
    baseline = arguments.baseline and Cabin.load(arguments.config, arguments.baseline, arguments.namespace)
    metrics = Evaluation(
        bags=arguments.bags,
        cabin=Cabin.load(arguments.config, arguments.model, arguments.namespace),
        baseline=baseline and baseline.with_one_model(),
        labels=arguments.labels,
        own_actions=arguments.own_actions,
        tolerance=arguments.tolerance,
        limits=given_limits(arguments),
        with_pictures=arguments.pictures,
        with_bag=arguments.write_bag,
        processes=arguments.jobs or os.cpu_count() or 1,
        dask_address=arguments.dask,
    ).write(arguments.out)

    for name, bag in metrics["bags"].items():
        for note in bag["notes"]:
            _log.warning("%s: %s", name, note)
    print(_headline(metrics))
    if baseline:
        print(f"baseline {_headline(metrics['baseline'])}")
    print(f"The report is {arguments.out / 'report.html'}")
    for problem in (*metrics["failed_bags"].values(), *metrics["broken_thresholds"]):
        _log.error("dbm eval: error: %s", problem)
    if metrics["failed_bags"]:
        return _BAG_FAILED
    return _THRESHOLD_BROKEN if metrics["broken_thresholds"] else 0
