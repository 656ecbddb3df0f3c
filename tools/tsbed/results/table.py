"""The comparison that ends a run on the terminal."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tsbed import units
from tsbed.results import mixes, point, summary
from tsbed.results.manifest import Manifest

MOST_FAILURES_LISTED = 10
WIDEST = 400
MOST_UNSPLIT = 4
MARKS = {
    "?": "there was nothing to check against",
    "!": "the rate was not held",
    "~": "rows were lost",
    "*": "the client, not the server, set the pace",
    ">": "the search ended at the highest rate allowed",
}

Load = tuple[str, str, str]  # a workload, a step and a point


def printable(text: str) -> str:
    """Keep a server's message from steering the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def headings(targets: Sequence[str]) -> list[str]:
    """Return the titles of the targets' columns. Of many, a variant's name takes two lines."""
    names = [printable(name) for name in targets]
    return [name.replace("@", "\n@") for name in names] if names[MOST_UNSPLIT:] else names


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
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def figure(row: summary.Row, value: float) -> str:
    """Write a row's headline figure."""
    return units.format_count(value) if row["operation"] == "ingest" else units.format_figure(value)


def _judged(row: summary.Row) -> float | None:
    return row["latency_mean_ms"] if row["operation"] == mixes.WHOLE else summary.headline(row)


def _marks(row: summary.Row) -> set[str]:
    searched = row.get("capacity_rows_per_s") is not None
    applies = {
        "?": row["status"] == "unchecked",
        "!": row["rate_met"] is False and not searched,
        "~": row.get("rows_lost"),
        "*": row["client_bound"],
        ">": searched and row["capacity_failed_rows_per_s"] is None,
    }
    return {mark for mark, does in applies.items() if does}


def _cell(rows: list[summary.Row]) -> str:
    if not rows:
        return "not run"
    worst = max((row["status"] for row in rows), key=mixes.badness)
    values = [value for row in rows if (value := _judged(row)) is not None]
    if worst not in {"verified", "unchecked"} or not values:
        return str(worst)
    marks = "".join(mark for mark in MARKS if any(mark in _marks(row) for row in rows))
    return marks + figure(rows[0], summary.centre(values))


def _sizes(
    rows: list[summary.Row], targets: Sequence[str], loads: Sequence[Load] | None
) -> Iterator[list[str]]:
    """Yield the bytes per row after each of some loads, or else after the largest."""
    sized: dict[Load, list[summary.Row]] = defaultdict(list)
    for row in rows:
        if summary.ranked(row) and row["size_bytes"] and row["table_rows"]:
            sized[row["workload"], row["step"], row["point"]].append(row)
    if loads is None:
        loads = sorted(sized, key=lambda load: sized[load][0]["table_rows"])[-1:]
    for load in filter(sized.get, loads):
        own = [
            [r["size_bytes"] / r["table_rows"] for r in sized[load] if r["db"] == db]
            for db in targets
        ]
        figures = [units.format_figure(summary.centre(sizes)) if sizes else "" for sizes in own]
        yield ["size", f"after {'/'.join(load[:2]) if loads[1:] else load[1]}", "B/row", *figures]


def _grouped(rows: list[summary.Row]) -> list[summary.Row]:
    """Return one row for a point's writers, and one for its readers even if they ran a mix."""
    groups: dict[tuple[object, ...], list[summary.Row]] = defaultdict(list)
    for row in rows:
        groups[*(row[key] for key in summary.KEY), row["operation"] == "ingest"].append(row)
    return [mixes.whole(own) if own[1:] else own[0] for own in groups.values()]


def _unit(row: summary.Row) -> str:
    return {"ingest": "rows/s", mixes.WHOLE: "mean ms"}.get(row["operation"], "ms")


def _figures(described: Manifest, rows: list[summary.Row], loads: Sequence[Load] | None) -> Table:
    targets = list(dict.fromkeys([*described.get("variants", {}), *(row["db"] for row in rows)]))
    several = len({row["workload"] for row in rows}) > 1
    cells: dict[tuple[str, ...], dict[str, list[summary.Row]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row in _grouped(rows):
        step = f"{row['workload']}/{row['step']}" if several else row["step"]
        cells[step, row["point"], _unit(row)][row["db"]].append(row)
    lines = [[*place, *(_cell(by_db[db]) for db in targets)] for place, by_db in cells.items()]
    lines += _sizes(rows, targets, loads)
    return grid(["step", "point", "unit", *headings(targets)], lines, text_columns=3)


def _servers(described: Manifest) -> Table:
    words = {True: "yes", False: "no", None: "unknown"}
    facts = ("version", "edition", "syncs", "compresses")
    lines = [
        [name, *(str(words.get(server.get(fact), server.get(fact))) for fact in facts)]
        for name, server in described.get("servers", {}).items()
    ]
    return grid(["database", *facts], lines, text_columns=1 + len(facts))


def unsupported(rows: Iterable[summary.Row]) -> list[str]:
    """Return a line for each reason why a step could not be run, with its targets and steps."""
    reasons: dict[str, list[summary.Row]] = defaultdict(list)
    for row in rows:
        if row["status"] == "unsupported":
            reasons[row["message"] or "no reason was given"].append(row)
    lines = []
    for reason, own in reasons.items():
        targets, steps = (", ".join(dict.fromkeys(r[key] for r in own)) for key in ("db", "step"))
        lines.append(f"{steps} on {targets}: {reason}")
    return lines


def rows_sent(row: summary.Row) -> int:
    """Return the rows that an ingest sent, warm-up included: what a loss is a share of."""
    stored: int | None = row["table_rows"]
    return (row["rows"] or 0) if stored is None else stored + (row.get("rows_lost") or 0)


def loss(lost: int, sent: int) -> str:
    """Write how many rows were lost."""
    if sent < lost:
        return f"{lost:,} rows"
    return f"{lost:,} of {sent:,} rows ({units.format_figure(100 * lost / sent)}%)"


def losses(rows: Iterable[summary.Row]) -> list[str]:
    """Return a line for each target and step that lost rows, over all its repeats."""
    totals: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0])
    for row in rows:
        if row["operation"] == "ingest":
            total = totals[row["db"], row["step"]]
            total[0] += row.get("rows_lost") or 0
            total[1] += rows_sent(row)
    return [f"{db}, {step}: {loss(*total)}." for (db, step), total in totals.items() if total[0]]


def tally(rows: Sequence[summary.Row]) -> str:
    """Say how many rows were verified, and how many passed in another way."""
    counts = Counter(row["status"] for row in rows)
    others = [f"{counts[s]:,} {s}" for s in ("unchecked", "unsupported") if counts[s]]
    return ", ".join([f"{counts['verified']:,} of {len(rows):,} rows verified", *others])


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


def comparison(
    described: Manifest,
    rows: list[summary.Row],
    verdicts: Iterable[str] = (),
    loads: Sequence[Load] | None = None,
) -> str:
    """Return the servers, the figures, some paragraphs of verdicts, and what a reader must know."""
    repeats = max((row["repeat"] for row in rows), default=1)
    basis = f"geometric means of {repeats} repeats" if repeats > 1 else "from one repeat"
    legend = [f"Figures are {basis}; ms is a query's median latency."]
    if any(row["operation"] == mixes.WHOLE for row in _grouped(rows)):
        legend.append("mean ms is over all queries of a mix; the report has each of them.")
    used = {mark for row in rows for mark in _marks(row)}
    legend += [f"{mark} {meaning}" for mark, meaning in MARKS.items() if mark in used]
    notes = [f"Unsupported: {line}" for line in unsupported(rows)[:MOST_FAILURES_LISTED]]
    notes += [f"Lost: {line}" for line in losses(rows)[:MOST_FAILURES_LISTED]]
    notes += [f"Warning: {warning}" for warning in described.get("warnings", [])]
    notes += failures(rows)[:MOST_FAILURES_LISTED]
    notes.append(f"{tally(rows)}.")
    between = "".join(f"\n{paragraph}\n" for paragraph in verdicts)
    figures = render(_servers(described), "", _figures(described, rows, loads), "", *legend)
    return "\n".join(filter(None, [figures, between, *map(printable, notes)]))
