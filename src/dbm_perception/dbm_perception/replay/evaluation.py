"""Bags in, a folder of results out."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dbm_perception.atomic import atomic_folder
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import Kind
from dbm_perception.replay import labels as labels_file
from dbm_perception.replay.cabin import Cabin, bag_names
from dbm_perception.replay.job import Job, Result
from dbm_perception.replay.limits import broken_limits
from dbm_perception.replay.report import write_report
from dbm_perception.replay.summary import summarise
from dbm_perception.replay.workers import Failure, run_jobs
from dbm_perception.tables import write_table

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Evaluation:
    bags: Sequence[Path]
    cabin: Cabin
    baseline: Cabin | None = None
    labels: Path | None = None
    own_actions: Sequence[str] = ()
    tolerance: float = 1.0
    limits: Mapping[str, float] = field(default_factory=dict)
    with_pictures: bool = False
    with_bag: bool = False
    processes: int = 1
    dask_address: str | None = None

    @property
    def kinds(self) -> dict[str, Kind]:
        """The same for both models, so that both face the same events."""
        return (self.baseline.kinds if self.baseline else {}) | self.cabin.kinds

    def write(self, out: Path) -> dict[str, Any]:
        """Gives the content of metrics.json. Raises DbmError, and writes nothing, if no bag could be evaluated."""
        with atomic_folder(out) as draft, tempfile.TemporaryDirectory(dir=draft) as scratch:
            sides = {draft: self.cabin} | ({draft / "baseline": self.baseline} if self.baseline else {})
            jobs = list(self._jobs(sides, Path(scratch)))
            outcomes = run_jobs(jobs, self.processes, self.dask_address)
            # A bag that fails with one model is left out for both, or their figures would not compare.
            failures = {each.name: each.error for each in outcomes if isinstance(each, Failure)}
            if len(failures) == len(self.bags):
                raise DbmError("; ".join(failures.values()))
            results: dict[Path, list[Result]] = {}
            for index, folder in enumerate(sides):
                pairs = list(zip(jobs, outcomes, strict=True))[index :: len(sides)]
                done = {
                    job.states_file: each
                    for job, each in pairs
                    if isinstance(each, Result) and job.name not in failures
                }
                results[folder] = list(done.values())
                _write_tables(folder, done)
            metrics = self._metrics(*(self._summary(sides[folder], results[folder]) for folder in sides))
            metrics["failed_bags"] = failures
            text = json.dumps(metrics, indent=2, ensure_ascii=False, allow_nan=False)
            (draft / "metrics.json").write_text(text + "\n", encoding="utf-8")
            write_report(draft / "report.html", metrics, list(results.values()), self.kinds)
        return metrics

    def _jobs(self, sides: Mapping[Path, Cabin], scratch: Path) -> Iterator[Job]:
        actions = (*self.kinds, *self.own_actions)
        labels = labels_file.read_labels(self.labels, self.bags, actions) if self.labels else {}
        for index, (bag, name) in enumerate(bag_names(self.bags).items()):
            for side, (folder, cabin) in enumerate(sides.items()):
                yield Job(
                    bag=bag.absolute(),
                    name=name,
                    cabin=cabin,
                    labels=labels.get(bag),
                    actions=actions,
                    kinds=self.kinds,
                    tolerance=self.tolerance,
                    with_pictures=self.with_pictures,
                    states_file=scratch / f"{index}_{side}.csv",
                    state_bag=folder / "bags" / name if self.with_bag else None,
                )

    def _summary(self, cabin: Cabin, results: Sequence[Result]) -> dict[str, Any]:
        name = Path(cabin.monitor.model).name or "bundled"
        bags = {each.name: {"damaged": each.damaged, "notes": each.notes, **summarise([each])} for each in results}
        summary = {"model": {"name": name, "id": cabin.manifest.model_id}, **summarise(results), "bags": bags}
        rounded: dict[str, Any] = json.loads(json.dumps(summary), parse_float=lambda text: round(float(text), 6) + 0.0)
        return rounded

    def _metrics(self, summary: dict[str, Any], baseline: dict[str, Any] | None = None) -> dict[str, Any]:
        metrics = {"format_version": FORMAT_VERSION, "tolerance": self.tolerance, **summary}
        if baseline:
            before, after = baseline["accuracy"], summary["accuracy"]
            metrics["accuracy_drop"] = None if None in (before, after) else round(before - after, 6)
            metrics["baseline"] = baseline
        return metrics | {"thresholds": dict(self.limits), "broken_thresholds": broken_limits(self.limits, metrics)}


def _write_tables(folder: Path, results: Mapping[Path, Result]) -> None:
    """The results are keyed by the file that holds their states."""
    folder.mkdir(exist_ok=True)
    with (folder / "states.csv").open("wb") as states:
        for file in results:
            with file.open("rb") as part:
                header = part.readline()
                states.write(b"" if states.tell() else header)
                shutil.copyfileobj(part, states)
    write_table(
        folder / "alerts.csv",
        ("time", "level", "cause", "action", "onset", "end", "verdict", "bag"),
        (
            (
                *(round(alert.start, 3), alert.level.name.lower(), alert.cause.name.lower(), alert.action),
                *(round(alert.onset, 3), round(alert.end, 3), alert.verdict, result.name),
            )
            for result in results.values()
            for alert in result.alerts.shown
        ),
    )
    write_table(
        folder / "review.csv",
        (*labels_file.COLUMNS, "bag", "reason"),
        (
            (span.start, span.end, span.action, each.name, span.reason)
            for each in results.values()
            for span in each.review
        ),
    )
