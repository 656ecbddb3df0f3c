"""The parts that a report is made of. They hold plain text; each format escapes it its own way."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from tsbed.analysis.caveats import Caveat
from tsbed.analysis.runs import Target

Line = list[str | Target]
Tone = Literal["good", "bad", "open"]

MOST_UNFOLDED = 40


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

    def trimmed(self) -> Self:
        """Drop the last column, of remarks, if there are none."""
        if any(row[-1] for row in self.rows):
            return self
        rows = [row[:-1] for row in self.rows]
        return replace(self, header=self.header[:-1], align=self.align[:-1], rows=rows)

    def folded_if_long(self) -> Self:
        """Fold it away if it would fill more than a screen."""
        return replace(self, look="folded") if self.rows[MOST_UNFOLDED:] else self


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
class Statement:
    """What one target made of a load."""

    target: Target
    verdict: str
    tone: Tone
    text: str


@dataclass(frozen=True)
class Ruling:
    """A load on the first screen, which each target holds or does not."""

    question: str
    context: str
    statements: list[Statement]


@dataclass(frozen=True)
class Document:
    """A whole report."""

    title: str
    about: list[str]
    caveats: list[Caveat]
    rulings: list[Ruling]
    rulings_note: str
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
