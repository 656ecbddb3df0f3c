"""Two runs, point by point: what changed, and whether that is a regression."""

from dataclasses import dataclass
from statistics import geometric_mean
from typing import Literal

from tsbed.analysis import intervals, metrics
from tsbed.analysis.metrics import Metric
from tsbed.analysis.runs import Cell, Run

Outcome = Literal["worse", "better", "within threshold", "inconclusive", "no interval"]


@dataclass(frozen=True)
class Change:
    """A point that both runs measured. `ratio` is the second run's figure over the first's."""

    cell: Cell
    metric: Metric
    before: float
    after: float
    ratio: intervals.Ratio
    outcome: Outcome


@dataclass(frozen=True)
class Comparison:
    """The changes, and with a reason each: points that no longer pass, and points left out."""

    threshold: float
    changes: list[Change]
    broken: list[tuple[Cell, str]]
    skipped: list[tuple[Cell, str]]

    @property
    def judged(self) -> list[Change]:
        """The changes that have an interval."""
        return [change for change in self.changes if change.ratio.interval]

    @property
    def regressed(self) -> bool:
        """Whether a point is surely worse, or no longer passes."""
        return bool(self.broken) or any(change.outcome == "worse" for change in self.changes)

    @property
    def obstacle(self) -> str | None:
        """Why there is no verdict, if there is none."""
        if self.regressed or self.judged:
            return None
        if self.changes:
            return "one repeat gives no interval. Run both with -e repeats=3 or more."
        return (
            "they share no verified point with the same database and the same work. "
            "`tsbed report A B --output FILE` shows any runs side by side."
        )


def _metric(cell: Cell) -> Metric:
    if cell.place.writes and cell.place.searches:
        return metrics.CAPACITY
    return metrics.RATE if cell.place.writes else metrics.LATENCY


def _outcome(ratio: intervals.Ratio, metric: Metric, threshold: float) -> Outcome:
    low, high = 1 - threshold, 1 + threshold
    if ratio.interval is None:
        return "no interval"
    if ratio.above(high) or ratio.below(low):
        return "better" if ratio.above(high) == metric.higher_is_better else "worse"
    return "within threshold" if ratio.above(low) and ratio.below(high) else "inconclusive"


def _change(old: Cell, new: Cell, threshold: float, comparisons: int) -> Change:
    metric = _metric(old)
    before, after = metric.samples(old).values(), metric.samples(new).values()
    ratio = intervals.welch(after, before, comparisons).widened(*map(metric.slack, (new, old)))
    outcome = _outcome(ratio, metric, threshold)
    return Change(new, metric, geometric_mean(before), geometric_mean(after), ratio, outcome)


def _breakage(old: Cell, second: Run) -> str | None:
    """Return what became of a point that passed in the first run and does not in the second."""
    new = second.cells.get((old.target.db, old.place))
    if new is None:
        lost = not old.excluded and second.plans(old.target.db, old.place)
        return "planned, but has no result" if lost else None
    if old.excluded:
        # A repeat that failed before must not hide that the others now fail too.
        passed = {row["repeat"] for row in old.rows if row["status"] == "verified"}
        now = (row["status"] for row in new.rows if row["repeat"] in passed)
        return next((status or "no status" for status in now if status != "verified"), None)
    return new.excluded or ("unchecked" if new.unchecked and not old.unchecked else None)


def _hindrance(old: Cell, new: Cell) -> str | None:
    if old.excluded:
        return f"{old.excluded} in the first run"
    if not old.same_work_as(new):
        return "the dataset or the step differs"
    if old.place.searches and not old.place.writes:
        return "queries beside a search meet another load in each run"
    return None if all(_metric(old).samples(cell) for cell in (old, new)) else "not measured"


def compare(first: Run, second: Run, threshold: float) -> Comparison:
    """Compare the second run with the first. A `threshold` of 0.05 is 5%."""
    pairs, broken, skipped = [], [], []
    for key, old in first.cells.items():
        new = second.cells.get(key)
        if reason := _breakage(old, second):
            broken.append((new or old, reason))
        elif new is None:
            skipped.append((old, "only in the first run"))
        elif reason := _hindrance(old, new):
            skipped.append((old, reason))
        else:
            pairs.append((old, new))
    skipped += [
        (cell, "only in the second run")
        for key, cell in second.cells.items()
        if key not in first.cells
    ]
    comparisons = sum(all(len(_metric(c).samples(c)) > 1 for c in pair) for pair in pairs)
    changes = [_change(old, new, threshold, comparisons) for old, new in pairs]
    return Comparison(threshold, changes, broken, skipped)
