"""A mix of queries has a row for each entry. This makes one row of them."""

from collections.abc import Sequence

from tsbed.results import point
from tsbed.results.summary import Row

# No entry can be named so: a name has no space.
WHOLE = "whole mix"


def badness(status: str | None) -> int:
    """Order statuses from best to worst. One that is unknown is the worst."""
    return point.STATUSES.index(status) if status in point.STATUSES else len(point.STATUSES)


def whole(entries: Sequence[Row]) -> Row:
    """Return the row of all of one repeat's queries.

    Each entry already has the group's time and costs. Percentiles cannot be had from theirs.
    """
    row = dict(max(entries, key=lambda entry: badness(entry["status"])), operation=WHOLE)
    row |= {name: None for name in row if name.startswith(("latency_", "service_", "rows_per_"))}
    for name in ("operations", "rows", "errors"):
        row[name] = sum(entry[name] or 0 for entry in entries)
    if timed := [entry for entry in entries if entry["operations"] and entry["latency_mean_ms"]]:
        total = sum(entry["operations"] * entry["latency_mean_ms"] for entry in timed)
        row["latency_mean_ms"] = total / sum(entry["operations"] for entry in timed)
    return row
