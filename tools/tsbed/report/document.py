"""The parts that a report is made of. They hold plain text; each format escapes it its own way."""

import re
from dataclasses import dataclass, field
from typing import Literal

from tsbed.analysis.caveats import Caveat
from tsbed.analysis.runs import Target

Line = list[str | Target]


@dataclass(frozen=True)
class Axis:
    """An axis. Ticks are written with an SI prefix, so `unit` is a base unit."""

    name: str
    unit: str
    log: bool = False


@dataclass(frozen=True)
class Curve:
    """A target's line. `ranges` are the lowest and highest repeat at each x."""

    target: Target
    x: list[float]
    y: list[float]
    ranges: list[tuple[float, float]] = field(default_factory=list)


@dataclass(frozen=True)
class Box:
    """A target's minimum, quartiles and maximum in one of a chart's groups."""

    target: Target
    group: str
    five: tuple[float, ...]


@dataclass(frozen=True)
class Chart:
    """Curves, or boxes in groups. `name` becomes that of its file."""

    name: str
    title: str
    note: str
    x: Axis
    y: Axis
    curves: list[Curve] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    """A table. `align` has an l (text) or an r (figure) for each column."""

    title: str
    header: list[str]
    align: str
    rows: list[Line]
    note: str = ""
    look: Literal["plain", "published", "folded"] = "plain"


@dataclass(frozen=True)
class Section:
    """A heading, and what stands under it, in this order."""

    title: str
    paragraphs: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    points: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Bar:
    """A target's figure on the first screen. `share` is its length, from 0 to 1."""

    target: Target
    text: str
    share: float
    ranked: bool


@dataclass(frozen=True)
class Answer:
    """A question of the first screen. Only a clear lead has a `winner`."""

    question: str
    context: str
    winner: Target | None
    verdict: str
    evidence: str
    bars: list[Bar]


@dataclass(frozen=True)
class Document:
    """A whole report."""

    title: str
    about: list[str]
    caveats: list[Caveat]
    answers: list[Answer]
    answers_note: str
    sections: list[Section]

    def charts(self) -> dict[str, Chart]:
        """Return the charts by a name that is unique, and safe for a file."""
        named: dict[str, Chart] = {}
        for chart in (chart for section in self.sections for chart in section.charts):
            name = re.sub(r"[^a-z0-9]+", "-", chart.name.lower()).strip("-")[:120]
            named[f"{name}-{len(named) + 1}" if name in named else name] = chart
        return named
