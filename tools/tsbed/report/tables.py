"""The tables of our own figures."""

from collections.abc import Iterator, Mapping, Sequence

from tsbed import units
from tsbed.analysis import intervals, metrics, standings
from tsbed.analysis.caveats import RAW_BYTES_A_ROW
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.limits import Limit
from tsbed.analysis.runs import Cell, Place, Run, Target
from tsbed.report import wording
from tsbed.report.document import Line, Table
from tsbed.report.wording import NOTHING, figure
from tsbed.results import differences

_PERCENTILES = (50, 95, 99)
_LIMIT_FIGURES = {
    "cpu_pct": "CPU %",
    "server_cores": "server cores",
    "iowait_pct": "I/O wait %",
    "disk_bytes_s": "disk B/s",
    "available_pct": "memory available %",
    "swapping_bytes_s": "swap B/s",
    "link_pct": "link %",
    "client_share_pct": "client busy %",
}
_BASELINES = [
    ("disk", "write_bytes_per_s", "sequential writes", "B/s"),
    ("disk", "read_bytes_per_s", "sequential reads", "B/s"),
    ("disk", "random_reads_per_s", "random reads of 4 KiB a second", ""),
    ("disk", "synced_writes_per_s", "synced writes of 8 KiB a second", ""),
    ("network", "bytes_per_s", "from the client to the server", "B/s"),
]


def _unranked(cell: Cell, columns: int) -> Line:
    return [cell.target, *[NOTHING] * columns, f"{cell.excluded}, not ranked"]


def load(experiment: Experiment, place: Place) -> Table:
    """Return the totals of a load."""
    header = ["seconds", "rows/s", "MB/s", "settling", "on disk", "B/row", "memory"]
    note = (
        f"MB/s counts {RAW_BYTES_A_ROW} bytes a row. Settling (s) is not part of the rate. "
        "Memory is the server's peak, without page cache."
    )
    rows: list[Line] = []
    for cell in experiment.cells[place]:
        rate, per_row = cell.overall("rows_per_s"), standings.enter(cell, metrics.SIZE)
        figures = [
            figure(cell.overall("seconds")),
            figure(rate, "rows/s"),
            figure(rate and rate * RAW_BYTES_A_ROW / 1e6),
            figure(cell.overall("settle_seconds")),
            figure(cell.overall("size_bytes"), "B"),
            figure(per_row.value),
            figure(cell.overall("server_memory_bytes"), "B"),
        ]
        if per_row.excluded == standings.UNCOMPRESSED:
            note += f" {cell.target.label}: {per_row.excluded}."
        line: Line = [cell.target, *figures, ", ".join(wording.marks(cell))]
        rows.append(_unranked(cell, len(header)) if cell.excluded else line)
    count = units.format_count(experiment.most(place, "rows"))
    title = f"{place.step}: {count} rows ({wording.point(place)})"
    align = f"l{'r' * len(header)}l"
    return Table(title, ["database", *header, "remarks"], align, rows, note).trimmed()


def _latency_line(cell: Cell) -> Line:
    percentiles = [
        wording.FEW * wording.too_few(cell, percent)
        + figure(cell.overall(f"latency_p{percent}_ms"))
        for percent in _PERCENTILES
    ]
    counts = cell.values("operations")
    return [
        cell.target,
        figure(cell.overall("latency_min_ms")),
        figure(cell.overall("latency_mean_ms")),
        *percentiles,
        figure(cell.overall("latency_max_ms")),
        figure(cell.overall("latency_stddev_ms")),
        f"{len(cell.rows)} {wording.TIMES} {f'{min(counts):,}' if counts else '?'}",
        ", ".join(wording.marks(cell)),
    ]


def _latency_notes(experiment: Experiment, places: Sequence[Place]) -> Iterator[str]:
    ranked = [cell for place in places for cell in experiment.ranked(place)]
    needs = [
        f"p{percent} needs {intervals.samples_needed(percent)}"
        for percent in _PERCENTILES
        if any(wording.too_few(cell, percent) for cell in ranked)
    ]
    if needs:
        yield f"{wording.FEW} Too few samples: {', '.join(needs)} in a repeat."
    if any(not cell.values("operations") for cell in ranked):
        yield "The number of samples is not recorded: there may be too few for a percentile."
    if places[0].searches:
        yield "From the confirming hold, at each database's own highest rate."
    if ranked and experiment.paced(places[0]):
        yield "Counted from the planned time."
        if len(places) == 1:
            services = (f"{c.target.label} {figure(c.overall('service_p50_ms'))}" for c in ranked)
            yield f"Median service time: {', '.join(services)}."
    sizes = {cell.target.label: size for cell in ranked for size in cell.values("batch_size")}
    if len(set(sizes.values())) > 1:
        yield f"Rows in a batch differ: {', '.join(f'{db} {n:,}' for db, n in sizes.items())}."


def latencies(experiment: Experiment, place: Place) -> Table:
    """Return the latencies of a query, of each entry of a mix, or of writes at a fixed rate."""
    places = experiment.entries(place) if place.whole_mix else [place]
    figures = ["min", "mean", *(f"p{p}" for p in _PERCENTILES), "max", "std. dev.", "samples"]
    rows: list[Line] = []
    for each in places:
        for index, cell in enumerate(experiment.cells[each]):
            line = _unranked(cell, len(figures)) if cell.excluded else _latency_line(cell)
            rows.append([each.operation * (not index), *line] if place.whole_mix else line)
    names = ["operation", "database"] if place.whole_mix else ["database"]
    what = f"mix of {len(places)}" if place.whole_mix else place.operation
    title = f"{place.step}: {what} ({wording.point(place)}), in ms"
    align, note = f"{'l' * len(names)}{'r' * len(figures)}l", _latency_notes(experiment, places)
    return Table(title, [*names, *figures, "remarks"], align, rows, " ".join(note)).trimmed()


def every_point(experiment: Experiment, targets: Sequence[Target]) -> Table:
    """Return each place's headline figures and verdict."""
    present = [target for target in targets if target.run in experiment.runs]
    rows: list[Line] = []
    # A mix as a whole comes before its entries.
    for place in dict.fromkeys(
        p for own in experiment.cells for p in (experiment.group_of(own), own)
    ):
        standing = standings.of_place(experiment, place)
        unit = standing.metric.unit
        texts = {
            entry.cell.target: wording.entry(entry, unit)
            for entry in [*standing.ranked, *standing.unranked]
        }
        leader = standing.ranked[0].cell.target if standing.verdict == "clear" else None
        rows.append(
            [
                wording.place_in_step(experiment, place),
                unit,
                *(texts.get(target, "not run") for target in present),
                leader or standing.verdict,
                wording.times(standing.lead.value if standing.lead else None),
                wording.interval(standing.lead),
            ]
        )
    header = ["point", "unit", *(t.label for t in present), "winner", "lead", "95% interval"]
    note = "ms is the median latency. The lead is that of the best over the runner-up."
    if any(place.searches and not place.writes for place in experiment.cells):
        note += " A query in a search for capacity ran beside each database's own highest rate."
    return Table("Figures and verdicts", header, f"ll{'r' * len(present)}lrr", rows, note)


def _limit_figure(name: str, value: float | None) -> str:
    if value is None:
        return NOTHING
    if name.endswith("_pct"):
        return f"{value:.0f}"
    return units.format_count(round(value)) if name.endswith("_bytes_s") else f"{value:.2f}"


def limits(experiment: Experiment, judged: Mapping[Cell, Limit]) -> list[Table]:
    """Return what limited each point: those with a verdict, then the unknown ones."""
    known: list[Line] = []
    unknown: list[Line] = []
    for place in (place for places in experiment.groups.values() for place in places):
        for cell in experiment.ranked(place):
            limit = judged[cell]
            (unknown if limit.resource == "unknown" else known).append(
                [
                    wording.place_in_step(experiment, place),
                    cell.target,
                    limit.resource,
                    limit.reason,
                    "/".join(map(str, limit.samples)),
                    *(_limit_figure(name, limit.figures.get(name)) for name in _LIMIT_FIGURES),
                ]
            )
    header = ["point", "database", "limit", "because", "samples", *_LIMIT_FIGURES.values()]
    align = "llll" + "r" * (len(header) - 4)
    note = "Samples are those of Glances in each repeat. Figures are means over the timed window."
    if any(len(run.hosts("server")) > 1 for run in experiment.runs):
        note += " Of several servers, amounts are added up and a percentage is the worst host's."
    tables = [
        Table(f"Limit found ({len(known):,})", header, align, known, note),
        Table(f"Limit unknown ({len(unknown):,})", header, align, unknown, note, "folded"),
    ]
    return [table for table in tables if table.rows]


def _fact(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "not recorded" if value is None else str(value)


def durability(targets: Sequence[Target]) -> Table:
    """Return what each server promises when it acknowledges a write."""
    rows: list[Line] = [[t, _fact(t.fact("syncs")), _fact(t.fact("acknowledges"))] for t in targets]
    note = (
        "As the live servers reported it. The variant @durable makes each sync before it replies."
    )
    header = ["database", "syncs", "when it replies"]
    return Table("What an acknowledged write means", header, "lll", rows, note)


def servers(targets: Sequence[Target]) -> Table:
    """Return each server's version and build."""
    facts = ["version", "edition", "compresses", "build"]
    rows: list[Line] = [[t, *(_fact(t.fact(name)) for name in facts)] for t in targets]
    return Table("Servers", ["database", *facts], "lllll", rows)


def settings(targets: Sequence[Target]) -> Table:
    """Return the settings that were given to each server."""
    rows: list[Line] = [
        [target, str(name), str(value)]
        for target in targets
        for name, value in (target.fact("settings") or {}).items()
    ]
    note = "manifest.json also has the settings read back from each live server."
    return Table("Settings", ["database", "setting", "value"], "lll", rows, note, "folded")


def changes(runs: Sequence[Run]) -> Table:
    """Return what differs between the testbed of the first run and that of each other."""
    rows: list[Line] = [
        [run.name, line]
        for run in runs[1:]
        for line in differences.between(runs[0].manifest, run.manifest)
    ]
    return Table(f"What differs from {runs[0].name}", ["run", "difference"], "ll", rows)


def hosts(runs: Sequence[Run]) -> Table:
    """Return the hardware."""
    facts = [("processor",), ("cpus",), ("memory_mb",), ("storage", "kind"), ("virtual",)]
    facts += [("storage", "filesystem"), ("system",)]
    rows: list[Line] = [
        [
            f"{name} ({run.name})" if run.name else name,
            ", ".join(map(str, run.fact("hosts", name, "roles") or [])),
            *(
                NOTHING if (value := run.fact("hosts", name, *keys)) is None else _fact(value)
                for keys in facts
            ),
        ]
        for run in runs
        for name in run.fact("hosts") or {}
    ]
    header = ["host", "role", "processor", "CPUs", "MiB", "disk", "virtual", "files", "system"]
    return Table("Hosts", header, "lllrrllll", rows)


def baselines(runs: Sequence[Run]) -> Table:
    """Return what the hardware did without a database, where that was measured."""
    rows: list[Line] = [
        [f"{words} ({run.name})" if run.name else words, units.format_count(value, unit)]
        for run in runs
        for part, key, words, unit in _BASELINES
        if (value := run.fact("baselines", part, key)) is not None
    ]
    return Table("The hardware's limits", ["by fio and iperf3", "figure"], "lr", rows)
