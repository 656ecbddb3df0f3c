"""Figures and verdicts in words."""

from collections.abc import Sequence

from tsbed import units
from tsbed.analysis import intervals
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.runs import Cell, Place, Target
from tsbed.analysis.standings import Entry, Standing

NOTHING = "\N{EN DASH}"
TIMES = "\N{MULTIPLICATION SIGN}"
FEW = "\N{DAGGER}"
LARGEST_FACTOR = 1e6


def figure(value: float | None, unit: str = "") -> str:
    """Write three significant digits, without the unit. Rates and bytes get an SI prefix."""
    if value is None:
        return NOTHING
    if unit == "B":
        return units.format_count(value, unit)
    return units.format_count(value) if unit == "rows/s" else units.format_figure(value)


def brief(value: float) -> str:
    """Write a tick's value without padding: 0.5, 20k, 1.5M."""
    for prefix, size in [("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3)]:
        if value >= size:
            return f"{value / size:g}{prefix}"
    return f"{value:g}"


def factor(value: float) -> str:
    """Write a ratio, with more digits where rounding would hide its side of 1."""
    if not 1 / LARGEST_FACTOR < value < LARGEST_FACTOR:
        return "over a million" if value > 1 else "about 0"
    text = units.format_figure(value)
    return f"{value:.4f}" if text == "1.00" and value != 1 else text


def times(value: float | None) -> str:
    """Write a ratio with its sign."""
    return NOTHING if value is None else factor(value) + TIMES


def interval(ratio: intervals.Ratio | None) -> str:
    """Write a ratio's interval."""
    if ratio is None:
        return NOTHING
    return " to ".join(map(factor, ratio.interval)) if ratio.interval else "no interval"


def too_few(cell: Cell, percent: int) -> bool:
    """Tell whether a repeat had too few operations for a percentile."""
    return any(count < intervals.samples_needed(percent) for count in cell.values("operations"))


def marks(cell: Cell) -> list[str]:
    """Return what qualifies a ranked figure."""
    capped = len(cell.values("capacity_failed_rows_per_s")) < len(
        cell.values("capacity_rows_per_s")
    )
    applies = {
        "unchecked": cell.unchecked,
        "client-bound": any(cell.values("client_bound")),
        "or more": capped,
    }
    return [mark for mark, does in applies.items() if does]


def entry(ranked: Entry, unit: str) -> str:
    """Write a target's figure, with whatever qualifies it."""
    if ranked.value is None:
        return str(ranked.excluded)
    notes = [ranked.excluded] if ranked.excluded else marks(ranked.cell)
    notes += ["one sample"] * (unit == "ms" and too_few(ranked.cell, 50))
    return figure(ranked.value, unit) + (f" ({', '.join(notes)})" if notes else "")


def lead(best: Sequence[Target], ratio: intervals.Ratio | None, advantage: str) -> tuple[str, str]:
    """Return the verdict on the first target's lead over the second, and the evidence for it."""
    if not best:
        return "No verdict", "No database has a figure that can be ranked."
    first = best[0].label
    if ratio is None:
        return "No verdict", f"{first} costs least." if best[1:] else f"Only {first} can be ranked."
    ahead = f"{times(ratio.value)} {advantage} than {best[1].label}"
    if ratio.interval is None:
        return "One repeat: no interval", f"{first} was {ahead}."
    bounds = f"95% interval {interval(ratio)}"
    if ratio.above(1):
        return first, f"{ahead};\n{bounds}."
    return "No clear winner", f"{first} was {ahead};\n{bounds}."


def verdict(standing: Standing) -> tuple[str, str]:
    """Return a standing's verdict, and the evidence for it."""
    best = [each.cell.target for each in (*standing.ranked[:1], standing.runner_up) if each]
    return lead(best, standing.lead, standing.metric.advantage)


def point(place: Place) -> str:
    """Write a point's label so that it can wrap."""
    return place.point.replace(",", ", ")


def _differing(experiment: Experiment, place: Place) -> list[str]:
    return [
        f"{key}={value}"
        for key, value in place.settings.items()
        if any(other.settings.get(key) != value for other in experiment.steps[place.step])
    ]


def point_in_step(experiment: Experiment, place: Place) -> str:
    """Name a place's point by its step, and by what sets it apart from the step's other points."""
    return " ".join([place.step, *_differing(experiment, place)])


def place_in_step(experiment: Experiment, place: Place) -> str:
    """Name a place by its step, and by what sets it apart from the step's other places."""
    several = any(other.operation != place.operation for other in experiment.steps[place.step])
    return " ".join([place.step, *[place.operation] * several, *_differing(experiment, place)])
