"""The reports' figures, as SVG data addresses."""

import base64
import io
import warnings
from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dbm_perception.arrays import Array
from dbm_perception.model.metrics import ECE_BINS

# Users' names are never formulas, and stay text, which the browser can draw in any script.
_STYLE: dict[Any, Any] = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "dbm", "font.size": 9}
_BLUE, _ORANGE = "#2b6cb0", "#dd6b20"
_CENTRES = (np.arange(ECE_BINS) + 0.5) / ECE_BINS
_BAR_WIDTH = 0.92 / ECE_BINS
_MARKERS = "o^sDv"


def _address(figure: Figure) -> str:
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(stream, format="svg", dpi=130, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(stream.getvalue()).decode()


def _draw_reliability(diagram: Axes, histogram: Axes, bins: Mapping[str, list[float]]) -> None:
    frames, confidence, right = (np.array(bins[name]) for name in ("frames", "confidence", "right"))
    used = frames > 0
    diagram.plot((0, 1), (0, 1), "--", color="grey", linewidth=1)
    diagram.bar(_CENTRES[used], right[used] / frames[used], _BAR_WIDTH, color=_BLUE, label="share right")
    diagram.plot(_CENTRES[used], confidence[used] / frames[used], "k_", markersize=12, label="mean confidence")
    diagram.set(xlim=(0, 1), ylim=(0, 1.02))
    for offset, counts, colour, name in ((-1, right, _BLUE, "right"), (1, frames - right, _ORANGE, "wrong")):
        histogram.bar(_CENTRES + offset * _BAR_WIDTH / 4, counts, _BAR_WIDTH / 2, color=colour, label=name)
    histogram.set(xlabel="confidence")


@matplotlib.rc_context(_STYLE)
def reliability_figure(methods: Mapping[str, Mapping[str, list[float]]]) -> str:
    """A reliability diagram over a confidence histogram, for each title and its bins."""
    figure = Figure((2.3 * len(methods) + 0.6, 4.4), layout="constrained")
    axes = figure.subplots(2, len(methods), sharex=True, sharey="row", squeeze=False)
    for (diagram, histogram), (title, bins) in zip(axes.T, methods.items(), strict=True):
        _draw_reliability(diagram, histogram, bins)
        diagram.set_title(title)
    for first, label in zip(axes[:, 0], ("share", "frames"), strict=True):
        first.set_ylabel(label)
        first.legend(loc="best", frameon=False)
    return _address(figure)


@matplotlib.rc_context(_STYLE)
def scatter_figure(embeddings: Mapping[str, Array], names: Array) -> str:
    """Each embedding of the same points side by side, coloured by the points' names."""
    figure = Figure((11, 4.6), layout="constrained")
    distinct = np.unique(names).tolist()
    for column, (title, points) in enumerate(embeddings.items(), 1):
        axes = figure.add_subplot(1, len(embeddings), column, title=title, xticks=[], yticks=[])
        marks = [
            axes.scatter(
                points[names == name, 0],
                points[names == name, 1],
                s=9,
                color=f"C{index % 10}",
                marker=_MARKERS[index // 10 % len(_MARKERS)],
                linewidths=0,
                rasterized=True,
            )
            for index, name in enumerate(distinct)
        ]
    columns = 1 + len(distinct) // 25
    figure.legend(marks, distinct, loc="outside right center", frameon=False, markerscale=2, ncols=columns)
    return _address(figure)
