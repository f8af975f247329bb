"""metrics.json, and the same figures as one HTML page that needs no other file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from dbm_training.analysis.figures import reliability_figure

TITLES = {
    "raw": "raw",
    "temperature": "one temperature",
    "temperature_converged": "converged temperature",
    "caring": "CARING",
    "caring_regularised": "regularised CARING",
    "model": "the model's own",
    "best_single": "best single view",
    "vote": "majority vote",
    "mean": "mean",
    "raw_product": "raw product",
    "ours": "DBM's fusion",
}


def write_report(folder: Path, template: str, metrics: Mapping[str, Any], **context: Any) -> None:
    (folder / "metrics.json").write_text(json.dumps(metrics, indent=2, allow_nan=False) + "\n", encoding="utf-8")
    environment = Environment(
        loader=PackageLoader("dbm_training.analysis"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    environment.filters |= {"percent": lambda share: f"{100 * share:.1f}", "grouped": "{:,}".format}
    diagrams = {
        group: reliability_figure({TITLES[method]: bins for method, bins in methods.items()})
        for group, methods in metrics["calibration"]["bins"].items()
    }
    page = environment.get_template(template).render(metrics, titles=TITLES, diagrams=diagrams, **context)
    (folder / "report.html").write_text(page, encoding="utf-8", errors="replace")
