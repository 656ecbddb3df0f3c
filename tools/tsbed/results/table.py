"""The comparison that ends a run on the terminal."""

import io
from collections import defaultdict
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tsbed import units
from tsbed.results import point, summary
from tsbed.results.manifest import Manifest

MOST_FAILURES_LISTED = 10
WIDEST = 400


def render(*parts: Table | str) -> str:
    """Return tables and lines as plain text. No cell is cut to fit a narrow terminal."""
    text = io.StringIO()
    console = Console(file=text, width=WIDEST, markup=False, emoji=False, highlight=False)
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, str))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def grid(header: Iterable[str], rows: Iterable[Iterable[str]], text_columns: int) -> Table:
    """Return a table whose first columns are text and whose others are figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(header):
        table.add_column(title, justify="left" if index < text_columns else "right", no_wrap=True)
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def figure(row: summary.Row, value: float) -> str:
    """Write a row's headline figure."""
    return units.format_count(value) if row["operation"] == "ingest" else units.format_figure(value)


def _cell(rows: list[summary.Row]) -> str:
    if not rows:
        return "not run"
    worst = max((row["status"] for row in rows), key=point.STATUSES.index)
    values = [value for row in rows if (value := summary.headline(row)) is not None]
    if worst not in {"verified", "unchecked"} or not values:
        return str(worst)
    marks = "?" * (worst == "unchecked") + "!" * any(row["rate_met"] is False for row in rows)
    marks += "*" * any(row["client_bound"] for row in rows)
    return str(marks) + figure(rows[0], summary.centre(values))


def _size(rows: list[summary.Row]) -> str:
    loads = [row for row in rows if summary.ranked(row) and row["size_bytes"] is not None]
    if not loads:
        return ""
    most = max(row["table_rows"] for row in loads)
    return units.format_figure(
        summary.centre([r["size_bytes"] / most for r in loads if r["table_rows"] == most])
    )


def _figures(described: Manifest, rows: list[summary.Row]) -> Table:
    targets = list(described["variants"])
    cells: dict[tuple[str, ...], dict[str, list[summary.Row]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row in rows:
        step = (
            f"{row['workload']}/{row['step']}" if len(described["workloads"]) > 1 else row["step"]
        )
        cells[step, row["point"], row["operation"]][row["db"]].append(row)
    lines = [
        [
            step,
            label,
            "rows/s" if operation == "ingest" else "ms",
            *(_cell(by_db[db]) for db in targets),
        ]
        for (step, label, operation), by_db in cells.items()
    ]
    sizes = [_size([row for row in rows if row["db"] == db]) for db in targets]
    if any(sizes):
        lines.append(["size", "of the largest load", "B/row", *sizes])
    return grid(["step", "point", "unit", *targets], lines, text_columns=3)


def _servers(described: Manifest) -> Table:
    words = {True: "yes", False: "no", None: "unknown"}
    facts = ("version", "edition", "syncs", "compresses")
    lines = [
        [name, *(str(words.get(server.get(fact), server.get(fact))) for fact in facts)]
        for name, server in described["servers"].items()
    ]
    return grid(["database", *facts], lines, text_columns=1 + len(facts))


def failures(rows: list[summary.Row]) -> list[str]:
    """Return a line for each target and cause that keeps a run from passing."""
    places: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for row in rows:
        if row["status"] not in point.PASSING:
            places[row["db"], row["status"], row["message"]].append(f"{row['step']} {row['point']}")
    return [
        f"{db}, {where[0]}{f' and {len(where) - 1} more' if where[1:] else ''}: {status}: {message}"
        for (db, status, message), where in places.items()
    ]


def comparison(described: Manifest, rows: list[summary.Row]) -> str:
    """Return the servers, the figures, and what a reader must know about them."""
    repeats = max((row["repeat"] for row in rows), default=1)
    verified = sum(row["status"] == "verified" for row in rows)
    basis = f"geometric means of {repeats} repeats" if repeats > 1 else "from one repeat"
    notes = [f"Figures are {basis}; ms is a query's median latency."]
    for mark, meaning, applies in [
        ("*", "the client, not the server, set the pace", any(r["client_bound"] for r in rows)),
        ("!", "the rate was not held", any(r["rate_met"] is False for r in rows)),
        ("?", "there was nothing to check against", any(r["status"] == "unchecked" for r in rows)),
    ]:
        notes += [f"{mark} {meaning}"] * applies
    notes += [f"Warning: {warning}" for warning in described["warnings"]]
    notes += failures(rows)[:MOST_FAILURES_LISTED]
    notes.append(f"{verified} of {len(rows)} rows verified.")
    return render(_servers(described), "", _figures(described, rows), "", *notes)
