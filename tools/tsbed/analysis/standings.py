"""Who leads on a question, by how much, and whether the repeats bear that out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import geometric_mean
from typing import Literal

from tsbed.analysis import intervals, metrics
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.metrics import Metric
from tsbed.analysis.runs import Cell, Place

Verdict = Literal["clear", "no clear winner", "no interval", "no verdict"]
UNCOMPRESSED = "build lacks compression"


@dataclass(frozen=True)
class Entry:
    """A target's figure on a question. `excluded` says why it is not ranked."""

    cell: Cell
    samples: dict[int, float]
    excluded: str | None

    @property
    def value(self) -> float | None:
        """The geometric mean of its repeats."""
        return geometric_mean(self.samples.values()) if self.samples else None


@dataclass(frozen=True)
class Standing:
    """A question's entries, best first. `lead` is the first one's factor over `runner_up`."""

    place: Place
    metric: Metric
    ranked: list[Entry]
    unranked: list[Entry]
    runner_up: Entry | None = None
    lead: intervals.Ratio | None = None

    @property
    def verdict(self) -> Verdict:
        """How far the leader can be trusted."""
        return verdict(self.lead)


def verdict(lead: intervals.Ratio | None) -> Verdict:
    """Return how far a lead can be trusted."""
    if lead is None:
        return "no verdict"
    if lead.interval is None:
        return "no interval"
    return "clear" if lead.above(1) else "no clear winner"


def enter(cell: Cell, metric: Metric) -> Entry:
    """Return a cell's figure, and whether it may be ranked."""
    if cell.excluded:
        return Entry(cell, {}, cell.excluded)
    samples = metric.samples(cell)
    if not samples:
        return Entry(cell, {}, "not measured")
    unfair = metric is metrics.SIZE and cell.target.cut_down
    return Entry(cell, samples, UNCOMPRESSED if unfair else None)


def ratio(top: Entry, bottom: Entry, comparisons: int = 1) -> intervals.Ratio:
    """Return one entry's figure over another's. Only repeats of the same run are paired."""
    if top.cell.target.run is bottom.cell.target.run:
        return intervals.paired(top.samples, bottom.samples)
    return intervals.welch(top.samples.values(), bottom.samples.values(), comparisons)


def rank(cells: Sequence[Cell], metric: Metric, comparisons: int = 1) -> Standing:
    """Rank the cells of a place. `comparisons` widens an interval between two runs."""
    entries = [enter(cell, metric) for cell in cells]
    ranked = sorted(
        (entry for entry in entries if not entry.excluded),
        key=lambda entry: entry.value or 0,
        reverse=metric.higher_is_better,
    )
    standing = Standing(cells[0].place, metric, ranked, [e for e in entries if e.excluded])
    if len(ranked) < 2:
        return standing
    # The leader's own twin from another run is its rival only when there is no other.
    first, *others = ranked
    second = next((e for e in others if e.cell.target.db != first.cell.target.db), others[0])
    top, bottom = (first, second) if metric.higher_is_better else (second, first)
    lead = ratio(top, bottom, comparisons).widened(*(metric.slack(e.cell) for e in (top, bottom)))
    return replace(standing, runner_up=second, lead=lead)


def headline(experiment: Experiment, place: Place) -> Metric:
    """Return what a place is judged by. At a fixed rate, all that hold it write equally fast."""
    if place.whole_mix:
        return metrics.MEAN_LATENCY
    if place.writes and place.searches:
        return metrics.CAPACITY
    return metrics.RATE if place.writes and not experiment.paced(place) else metrics.LATENCY


def of_place(experiment: Experiment, place: Place, metric: Metric | None = None) -> Standing:
    """Rank a place by a metric, or else by its headline figure."""
    metric = metric or headline(experiment, place)
    return rank(experiment.at(place), metric, comparisons=len(experiment.cells))


def _is_asked(experiment: Experiment, place: Place) -> bool:
    if place.searches:
        return place.writes  # beside each database's own highest rate, queries do not compare
    if place.writes and experiment.paced(place):
        # Nor does the latency of a few rows compare with that of thousands.
        return len({size for c in experiment.at(place) for size in c.values("batch_size")}) <= 1
    return not place.writes or experiment.mixed(place) or experiment.stands_alone(place)


def answers(experiment: Experiment) -> Iterator[Standing]:
    """Yield the main questions: the load, each other point outside a sweep of writes, the costs.

    A mix is one question.
    """
    loads = experiment.loads
    groups = [place for places in experiment.groups.values() for place in places]
    for place in dict.fromkeys([*loads, *groups]):
        if _is_asked(experiment, place):
            yield of_place(experiment, place)
    for place in loads[:1]:
        for metric in (metrics.SIZE, metrics.CPU, metrics.MEMORY):
            yield of_place(experiment, place, metric)
