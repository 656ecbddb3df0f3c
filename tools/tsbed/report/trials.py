"""The trials of a search for capacity, as a chart and a table."""

from collections.abc import Iterator, Sequence

from tsbed.analysis.capacity import Capacity
from tsbed.report import charts
from tsbed.report.document import Axis, Chart, Curve, Line, Table
from tsbed.report.wording import figure


def curves(name: str, capacities: Sequence[Capacity]) -> Iterator[Chart]:
    """Yield the p99 of writes, and that of queries, against the rate that was tried."""
    for key, what in (("write_p99_ms", "Write p99"), ("query_p99_ms", "Query p99")):
        lines = []
        for found in capacities:
            # A confirming hold comes later than the short trial at its rate, and replaces it.
            points = {t.rate: p99 for t in found.search.trials if (p99 := getattr(t, key))}
            if points and found.held is not None:
                rates = sorted(points)
                lines.append(Curve(found.cell.target, rates, [points[rate] for rate in rates]))
        if lines:
            limit = next(filter(None, (each.search.limits.get(key) for each in capacities)), None)
            note = "Each database's worst repeat." + f" The limit is {limit or 0:,g} ms." * bool(
                limit
            )
            title = f"{name}: {what} against the rate tried"
            x, y = Axis("Rate tried", "rows/s"), charts.fitted(Axis(what, "ms"), lines)
            yield Chart(title, title, note, x, y, lines)


def table(name: str, capacities: Sequence[Capacity]) -> Table:
    """Return every trial, in the order in which they ran."""
    rows: list[Line] = [
        [
            found.cell.target,
            str(repeat),
            figure(trial.rate, "rows/s"),
            *map(figure, (trial.seconds, trial.write_p99_ms, trial.query_p99_ms)),
            "hold" if trial.confirming else "trial",
            "held" if trial.held else ": ".join(filter(None, ["not held", trial.reason])),
        ]
        for found in capacities
        for repeat, search in found.searches.items()
        for trial in search.trials
    ]
    header = [
        "database",
        "repeat",
        "rows/s",
        "seconds",
        "write p99",
        "query p99",
        "kind",
        "outcome",
    ]
    note = "p99 is in ms, from the planned time. Only a hold confirms a rate."
    return Table(f"{name}: every trial", header, "lrrrrrll", rows, note).folded_if_long()
