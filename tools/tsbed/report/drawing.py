"""Draws a chart, at the width of a phone or of a paper's column."""

import io
import math
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.style
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tsbed.analysis.runs import Target
from tsbed.report import wording
from tsbed.report.document import Axis, Box, Chart, Curve
from tsbed.report.palette import Style

Styles = Mapping[Target, Style]

# In inches. Fixed margins save the second drawing that an automatic layout costs.
WIDTH, PLOT_HEIGHT, LEFT, RIGHT, BOTTOM, TEXT_LINE = 4.0, 2.0, 0.62, 0.14, 0.46, 0.17
LETTERS_ACROSS = 56
MOST_MARKERS = 12
GRID = "#e3e3e3"

_SETTINGS = {
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,  # a name with two dollar signs stays text
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#666666",
    "axes.axisbelow": True,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.fontsize": 8,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
}
# Without a date, the same run gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}


def _number(ruler: Ruler) -> None:
    ruler.set_major_formatter(lambda value, _: wording.brief(value))


def _label(ruler: Ruler, axis: Axis) -> None:
    details = ", ".join(filter(None, [axis.unit, "log scale" * axis.log]))
    ruler.set_label_text(f"{axis.name} ({details})" if details else axis.name)
    ruler.set_minor_locator(ticker.NullLocator())


def _scale_y(axes: Axes, axis: Axis, values: Sequence[float]) -> None:
    if axis.log:
        low, high = min(values) / 1.5, max(values) * 1.5
        axes.set(yscale="log", ylim=(low, high))
        axes.yaxis.set_major_locator(
            ticker.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,))
        )
    else:
        axes.set_ylim((0, 1.08 * max(values)) if max(values) > 0 else (-0.04, 1))
        axes.yaxis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
        if not max(values):
            axes.set_yticks([0, 1])
    _number(axes.yaxis)
    axes.grid(axis="y", color=GRID)


def _line_style(style: Style) -> dict[str, Any]:
    return {"color": style.colour, "marker": style.marker, "linestyle": style.dashes}


def _draw_curves(axes: Axes, curves: Sequence[Curve], x: Axis, styles: Styles) -> None:
    for curve in curves:
        style = styles[curve.target]
        every = math.ceil(len(curve.x) / MOST_MARKERS)
        axes.plot(
            curve.x, curve.y, markevery=every, clip_on=False, gid="data", **_line_style(style)
        )
        if curve.ranges:
            low, high = zip(*curve.ranges, strict=True)
            axes.vlines(curve.x, low, high, color=style.colour, linewidth=2.5, alpha=0.45)
    if x.log:
        axes.set_xscale("log")
        swept = sorted({value for curve in curves for value in curve.x})
        axes.set_xticks(swept[:: math.ceil(len(swept) / MOST_MARKERS)])
    else:
        axes.set_xlim(left=0)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
    _number(axes.xaxis)


def _draw_boxes(axes: Axes, boxes: Sequence[Box], targets: list[Target], styles: Styles) -> int:
    """Draw the boxes, and return how many lines the names of their groups take."""
    groups = list(dict.fromkeys(box.group for box in boxes))
    width = min(0.8 / len(targets), 0.1 * len(groups))
    for index, target in enumerate(targets):
        own, style = [box for box in boxes if box.target == target], styles[target]
        at = [groups.index(box.group) + (index - (len(targets) - 1) / 2) * width for box in own]
        low, first, middle, third, high = zip(*(box.five for box in own), strict=True)
        axes.vlines(at, low, high, color=style.colour, linewidth=1)
        heights = [top - bottom for bottom, top in zip(first, third, strict=True)]
        axes.bar(at, heights, 0.8 * width, first, color=style.colour, edgecolor=style.colour)
        (medians,) = axes.plot(at, middle, style.marker, color=style.colour, gid="data")
        medians.set(markerfacecolor="white", markersize=4, markeredgewidth=0.5)
    for edge in range(1, len(groups)):
        axes.axvline(edge - 0.5, color=GRID, linewidth=0.8, zorder=0)
    letters = max(48 // len(groups), 6)
    names = [textwrap.wrap(group, letters, max_lines=4, placeholder="...") for group in groups]
    axes.set_xticks(range(len(groups)), ["\n".join(lines) for lines in names])
    axes.set_xlim(-0.5, len(groups) - 0.5)
    axes.tick_params(axis="x", length=0)
    return max(map(len, names))


def _legend(figure: Figure, targets: Sequence[Target], styles: Styles) -> int:
    """Put the legend on top, and return how many lines it takes."""
    labels = ["\n".join(textwrap.wrap(target.label, LETTERS_ACROSS - 6)) for target in targets]
    fitting = max(1, LETTERS_ACROSS // (max(map(len, labels)) + 6))
    lines = math.ceil(len(labels) / fitting)
    figure.legend(
        [Line2D([], [], **_line_style(styles[target])) for target in targets],
        labels,
        loc="upper center",
        ncols=math.ceil(len(labels) / lines),
        frameon=False,
        borderaxespad=0,
        columnspacing=1.2,
        handletextpad=0.5,
        labelspacing=0.4,
    )
    return lines + sum(label.count("\n") for label in labels)


def _figure(chart: Chart, styles: Styles) -> Figure:
    figure = Figure()
    axes = figure.add_subplot()
    drawn = {box.target for box in chart.boxes} | {curve.target for curve in chart.curves}
    targets = [target for target in styles if target in drawn]
    bottom = BOTTOM
    if chart.boxes:
        bottom += 0.8 * TEXT_LINE * (_draw_boxes(axes, chart.boxes, targets, styles) - 1)
        values = [value for box in chart.boxes for value in box.five]
    else:
        _draw_curves(axes, chart.curves, chart.x, styles)
        values = [v for curve in chart.curves for span in (curve.y, *curve.ranges) for v in span]
    _scale_y(axes, chart.y, values)
    _label(axes.xaxis, chart.x)
    _label(axes.yaxis, chart.y)
    top = 0.1 + TEXT_LINE * _legend(figure, targets, styles)
    height = bottom + PLOT_HEIGHT + top
    figure.set_size_inches(WIDTH, height)
    figure.subplots_adjust(LEFT / WIDTH, bottom / height, 1 - RIGHT / WIDTH, 1 - top / height)
    return figure


def draw(chart: Chart, styles: Styles, kind: str) -> bytes:
    """Return a chart as `svg` or `pdf`, whatever the user's own matplotlibrc says."""
    output = io.BytesIO()
    settings = _SETTINGS | {"svg.hashsalt": chart.name}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's browser may have it
        _figure(chart, styles).savefig(output, format=kind, metadata=_METADATA[kind])
    return output.getvalue()
