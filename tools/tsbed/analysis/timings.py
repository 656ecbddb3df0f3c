"""What single operations show, read from ops.csv in bounded memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tsbed.analysis import logs
from tsbed.analysis.logs import Array
from tsbed.analysis.runs import Cell, Place
from tsbed.results import operations
from tsbed.units import US_PER_S

MOST_SAMPLES = 100_000
MOST_RATE_STEPS = 100
OPERATIONS_A_RATE_STEP = 4


@dataclass(frozen=True)
class Spread:
    """The minimum, quartiles and maximum of some latencies, in ms."""

    count: int
    five: tuple[float, ...]


def _succeeded(folder: Path, place: Place, *names: str) -> Iterator[dict[str, Array]]:
    """Yield the operations that have a latency, and a value in each of the named columns."""
    columns: dict[str, logs.Parser] = dict.fromkeys(["latency_ms", "warmup", *names], float)
    columns["outcome"] = "ok".__eq__
    columns["operation"] = "ingest".__ne__ if place.whole_mix else place.operation.__eq__
    for piece in logs.pieces(folder / operations.NAME, columns):
        good = (piece["outcome"] == 1) & (piece["operation"] != 0) & (piece["latency_ms"] > 0)
        for name in names:
            good &= ~np.isnan(piece[name])
        if good.any():
            yield {name: values[good] for name, values in piece.items()}


def _percentiles(cell: Cell, percents: Sequence[int]) -> tuple[int, tuple[float, ...]]:
    """Return the number of timed operations, and their minimum, some percentiles and maximum.

    The extremes are exact. Past MOST_SAMPLES, the rest comes from a uniform random sample.
    """
    random = np.random.default_rng(0)
    kept, share, count, low, high = np.empty(0), 1.0, 0, np.inf, 0.0
    for folder in filter(None, (logs.folder_of(cell.target.run, row) for row in cell.rows)):
        for piece in _succeeded(folder, cell.place):
            timed = piece["latency_ms"][piece["warmup"] != 1]
            count += len(timed)
            low, high = timed.min(initial=low), timed.max(initial=high)
            kept = np.append(kept, timed[random.random(len(timed)) < share])
            if len(kept) > MOST_SAMPLES:
                kept, share = kept[random.random(len(kept)) < 0.5], share / 2
    return count, tuple(map(float, (low, *np.percentile(kept, percents), high))) if count else ()


def spread(cell: Cell) -> Spread | None:
    """Return the latencies of all repeats, without warm-up."""
    count, five = _percentiles(cell, [25, 50, 75])
    return Spread(count, five) if count else None


def p99(cell: Cell) -> float | None:
    """Return the 99th percentile. That of a whole mix comes from all repeats' operations."""
    if not cell.place.whole_mix:
        return cell.overall("latency_p99_ms")
    count, figures = _percentiles(cell, [99])
    return figures[1] if count else None


def growth(cell: Cell) -> tuple[Array, Array] | None:
    """Return the table's rows, and the rows/s at that size, through the first repeat of a load."""
    row = cell.rows[0]
    folder = logs.folder_of(cell.target.run, row)
    windows = logs.windows(folder) if folder else []
    if not folder or not windows or windows[0][1] <= windows[0][0]:
        return None
    start, end = windows[0]
    steps = min(max((row["operations"] or 0) // OPERATIONS_A_RATE_STEP, 2), MOST_RATE_STEPS)
    edges = np.linspace(0, end - start, steps + 1)
    stored = np.zeros(steps + 1)
    for piece in _succeeded(folder, cell.place, "start_us", "rows"):
        # A batch counts evenly over its time in flight. Counted at its end, clients that answer
        # together would draw a saw.
        sent, flight = piece["start_us"] - start, piece["latency_ms"] * 1000
        first = np.searchsorted(edges, sent.min())
        last = np.searchsorted(edges, (sent + flight).max())
        done = (edges[first:last, None] - sent) / flight
        stored[first:last] += (done.clip(0, 1) * piece["rows"]).sum(axis=1)
        stored[last:] += piece["rows"].sum()
    if not stored[-1]:
        return None
    return (stored[:-1] + stored[1:]) / 2, np.diff(stored) / np.diff(edges) * US_PER_S
