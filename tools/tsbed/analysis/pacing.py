"""Whether a database held a fixed rate of writes, and what that rate is in sensors."""

from dataclasses import dataclass
from typing import Literal

from tsbed.analysis import datasets
from tsbed.analysis.runs import Cell

Outcome = Literal["held", "held, with loss", "not held", "not verified", "unsupported"]


@dataclass(frozen=True)
class Holding:
    """A target at a fixed rate. `reached` is its slowest repeat; rows are those of all repeats."""

    cell: Cell
    outcome: Outcome
    rate: float
    interval_us: float | None
    reached: float | None
    rows: int
    rows_lost: int | None


def _outcome(cell: Cell) -> Outcome:
    statuses = {row["status"] for row in cell.rows}
    if "unsupported" in statuses:
        return "unsupported"
    if statuses & {"failed", "wrong"} or False in cell.values("rate_met"):
        return "not held"
    if statuses - {"verified", "unchecked"} or not cell.values("rate_met"):
        return "not verified"
    return "held, with loss" if any(cell.values("rows_lost")) else "held"


def holding(cell: Cell) -> Holding:
    """Judge a paced ingest by its worst repeat. The loss is known only if each was verified."""
    checked = all(row["status"] == "verified" for row in cell.rows)
    return Holding(
        cell,
        _outcome(cell),
        rate=max(cell.values("rate"), default=0),
        interval_us=datasets.interval_us(cell),
        reached=min(cell.values("rows_per_s"), default=None),
        rows=cell.rows_written,
        rows_lost=sum(cell.values("rows_lost")) if checked else None,
    )
