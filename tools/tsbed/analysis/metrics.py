"""The figures that databases are judged by, each worked out from one row of summary.csv."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import geometric_mean

from tsbed.analysis.runs import Cell
from tsbed.results.summary import Row


@dataclass(frozen=True)
class Metric:
    """A figure, and which way is better. `advantage` completes "A is 2 times ..."."""

    name: str
    unit: str
    of: Callable[[Row], float | None]
    advantage: str
    higher_is_better: bool = False
    upper: str | None = None  # the column that bounds it from above, if it comes from a search

    def samples(self, cell: Cell) -> dict[int, float]:
        """Return the figure by repeat. Zero has no logarithm, and means it was not measured."""
        return {row["repeat"]: value for row in cell.rows if (value := self.of(row))}

    def slack(self, cell: Cell) -> float:
        """Return how many times the truth may exceed the figure, however well repeats agree."""
        bounds = [(row[self.upper], self.of(row)) for row in cell.rows] if self.upper else []
        factors = [max(1, upper / value) for upper, value in bounds if upper and value]
        return geometric_mean(factors or [1])


def _quotient(top: str, bottom: str, scale: float = 1) -> Callable[[Row], float | None]:
    return lambda row: scale * row[top] / row[bottom] if row[top] and row[bottom] else None


RATE = Metric(
    "Ingest rate", "rows/s", lambda row: row["rows_per_s"], "faster", higher_is_better=True
)
CAPACITY = Metric(
    "Capacity",
    "rows/s",
    lambda row: row["capacity_rows_per_s"],
    "higher",
    higher_is_better=True,
    upper="capacity_failed_rows_per_s",
)
MEAN_LATENCY = Metric("Mean latency", "mean ms", lambda row: row["latency_mean_ms"], "faster")
LATENCY = Metric("Median latency", "ms", lambda row: row["latency_p50_ms"], "faster")
SIZE = Metric("Bytes per row", "B/row", _quotient("size_bytes", "table_rows"), "smaller")
CPU = Metric("CPU per row", "\N{MICRO SIGN}s/row", _quotient("server_cpu_s", "rows", 1e6), "leaner")
MEMORY = Metric("Memory per row", "B/row", _quotient("server_memory_bytes", "rows"), "leaner")
SERVER_CORES = Metric("Server's own CPU", "cores", _quotient("server_cpu_s", "seconds"), "leaner")
SERVER_MEMORY = Metric("Server's own memory", "B", lambda row: row["server_memory_bytes"], "leaner")
