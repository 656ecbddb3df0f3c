"""What a search for the highest sustained rate found, and whether that covers the need."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ValidationError

from tsbed.analysis import logs
from tsbed.analysis.runs import Cell, dig
from tsbed.results.summary import Row

SECONDS_A_YEAR = 365 * 86_400


class Trial(BaseModel):
    """One rate that was tried."""

    rate: float
    seconds: float | None = None
    confirming: bool = False
    held: bool
    reason: str | None = None
    write_p99_ms: float | None = None
    query_p99_ms: float | None = None


class Search(BaseModel):
    """The `capacity` of a point's result.json. It is empty where that file is missing."""

    limits: dict[str, float | None] = {}
    hold_s: float | None = None
    interval_us: float | None = None
    preload_rows: int | None = None
    table_rows: int | None = None
    required_rows_per_s: float | None = None
    trials: list[Trial] = []


@dataclass(frozen=True)
class Capacity:
    """A target's searches by repeat. The verdict rests on `row`, the repeat that held least."""

    cell: Cell
    searches: dict[int, Search]
    row: Row

    @property
    def search(self) -> Search:
        """The search of that repeat."""
        return self.searches[self.row["repeat"]]

    @property
    def held(self) -> float | None:
        """The highest confirmed rate; None unless every repeat passed its checks."""
        passed = all(row["status"] in {"verified", "unchecked"} for row in self.cell.rows)
        return self.row["capacity_rows_per_s"] if passed else None

    @property
    def failed(self) -> float | None:
        """The lowest rate that failed; None if the search ended at the user's maximum."""
        rate: float | None = self.row["capacity_failed_rows_per_s"]
        return rate

    @property
    def ended_by(self) -> str | None:
        """Why that rate failed."""
        failures = [trial for trial in self.search.trials if not trial.held]
        return min(failures, key=lambda trial: trial.rate).reason if failures else None

    @property
    def required(self) -> Literal["held", "not held", "undecided"] | None:
        """Whether the required load is held. A rate inside the bracket was never tried."""
        need = self.search.required_rows_per_s
        if need is None or self.held is None:
            return None
        if any(self.cell.values("rows_lost")):
            return "not held"
        if self.held >= need:
            return "held"
        failures = self.cell.values("capacity_failed_rows_per_s")
        return "not held" if any(rate <= need for rate in failures) else "undecided"

    @property
    def bytes_a_year(self) -> float | None:
        """The disk that a year of the required load takes, or else a year at capacity."""
        rate = self.search.required_rows_per_s or self.held
        size, rows = self.row["size_bytes"], self.search.table_rows or self.row["table_rows"]
        return size / rows * rate * SECONDS_A_YEAR if size and rows and rate else None


def _search(result: object) -> Search:
    slices = dig(result, "slices")
    try:
        return Search.model_validate(dig(slices[-1], "capacity"))
    except (ValidationError, LookupError, TypeError):
        return Search()


def of_cell(cell: Cell) -> Capacity:
    """Read the searches of a capacity step's writers."""
    repeats = (row["repeat"] for row in cell.rows)
    searches = dict(zip(repeats, map(_search, logs.results(cell)), strict=True))
    return Capacity(cell, searches, min(cell.rows, key=lambda r: r["capacity_rows_per_s"] or 0))
