"""report.html: one file, with no script and nothing to fetch."""

import base64
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dbm_perception.model.actions import Kind
from dbm_perception.replay.job import Result
from dbm_perception.replay.reference import LABEL_SLACK

_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MAX_TICKS = 12


def _clock(seconds: float, decimals: int = 1) -> str:
    minutes, rest = divmod(round(seconds, decimals), 60)
    return f"{minutes:.0f}:{rest:0{3 + decimals if decimals else 2}.{decimals}f}"


def _figure(value: float | None, pattern: str = "{:g}") -> str:
    return "n/a" if value is None else pattern.format(value)


def _ticks(duration: float) -> range:
    least = duration / _MAX_TICKS
    return range(0, math.floor(duration) + 1, next((s for s in _TICK_SECONDS if s >= least), math.ceil(least)))


def write_report(
    path: Path, metrics: Mapping[str, Any], results: Sequence[Sequence[Result]], kinds: Mapping[str, Kind]
) -> None:
    """`results` holds the model's, and then the baseline's if there is one."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).resolve().parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        clock=_clock,
        figure=_figure,
        ticks=_ticks,
        words=lambda name: name.lower().replace("_", " "),
        base64=lambda data: base64.b64encode(data).decode(),
    )
    models = [metrics, metrics["baseline"]] if "baseline" in metrics else [metrics]
    page = environment.get_template("report.html.j2").stream(
        metrics=metrics, models=models, bags=zip(*results, strict=True), kinds=kinds, slack=LABEL_SLACK
    )
    page.dump(str(path), encoding="utf-8")
