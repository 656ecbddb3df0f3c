"""What a reader must know before trusting a run's figures."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median, stdev

from tsbed import units
from tsbed.analysis import datasets, logs
from tsbed.analysis.agreement import Agreement
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.runs import Cell, Run
from tsbed.results import operations, point, summary, table

RAW_BYTES_A_ROW = 24
NOISY_SCATTER = 0.10
MOST_NAMED = 4
MOST_WARNINGS = 12
LONGEST_MESSAGE = 300
DRIFT = (
    "The intervals cover the scatter between repeats. Drift between runs is not covered: "
    "a machine that is slower on another day looks like a real change."
)


@dataclass(frozen=True)
class Caveat:
    """A short title and its explanation. A serious one means that results are missing or wrong."""

    title: str
    text: str
    serious: bool = False


def some(names: Iterable[str]) -> str:
    """List the first few of some names, each once."""
    distinct = list(dict.fromkeys(names))
    rest = len(distinct) - MOST_NAMED
    return ", ".join(distinct[:MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def _where(cells: Iterable[Cell]) -> str:
    return some(f"{cell.target.db} {cell.place.step}" for cell in cells)


def _completeness(run: Run) -> Iterator[Caveat]:
    if stopped := run.fact("stopped"):
        yield Caveat("The run was stopped", str(stopped), serious=True)
    elif "finished" in run.manifest and not run.fact("finished"):
        text = "Points are missing. Go on with -e resume=true and its run_id."
        yield Caveat("The run did not finish", text, serious=True)
    if not run.rows:
        yield Caveat("No results", "summary.csv has no rows.", serious=True)
    if run.nameless:
        text = f"Rows of summary.csv that do not say what they measure: {run.nameless:,}."
        yield Caveat("Rows left out", text, serious=True)


def _statuses(run: Run) -> Iterator[Caveat]:
    by_status: dict[str, list[summary.Row]] = defaultdict(list)
    for row in run.rows:
        if row["status"] not in {"verified", "unsupported"}:
            by_status[row["status"] or "no status"].append(row)
    for status, rows in by_status.items():
        fate = "Ranked, with a mark" if status == "unchecked" else "Not ranked"
        where = some(f"{row['db']} {row['step']}" for row in rows)
        cause = next((row for row in rows if row["message"]), None)
        said = f"\n{cause['db']}: {cause['message'][:LONGEST_MESSAGE]}" if cause else ""
        title = f"{len(rows):,} of {len(run.rows):,} rows not verified: {status}"
        yield Caveat(title, f"{fate}: {where}.{said}", serious=status not in point.PASSING)
    if lacking := table.unsupported(run.rows):
        yield Caveat("Not every database can do every step", "\n".join(lacking[:MOST_WARNINGS]))
    if late := [cell for cell in run.cells.values() if False in cell.values("rate_met")]:
        yield Caveat("A fixed rate was not held", f"Not ranked: {_where(late)}.")
    if losses := table.losses(run.rows):
        yield Caveat(
            "Rows were lost", "\n".join([*losses[:MOST_WARNINGS], "These are not ranked."])
        )
    if bound := [cell for cell in run.cells.values() if any(cell.values("client_bound"))]:
        yield Caveat("The client set the pace", f"The server may be faster at: {_where(bound)}.")


def _testbed(run: Run) -> Iterator[Caveat]:
    if run.fact("one_machine"):
        shared = (
            "memory and caches, on separate cores" if run.fact("client", "cpus") else "the CPUs"
        )
        text = f"They share {shared}, and no network lies between them."
        yield Caveat("Client and server on one machine", text)
    if warnings := run.fact("warnings"):
        text = "\n".join(map(str, warnings[:MOST_WARNINGS]))
        if rest := warnings[MOST_WARNINGS:]:
            text += f" manifest.json has {len(rest):,} more."
        yield Caveat("The run left warnings", text)
    if run.fact("tsbed", "edited"):
        yield Caveat("tsbed was edited", "Its commit alone does not reproduce this run.")


def _servers(run: Run) -> Iterator[Caveat]:
    names = list(run.fact("servers") or {})
    for name in names:
        if lacks := run.fact("servers", name, "lacks"):
            size = (
                "" if run.fact("servers", name, "compresses") else " Its size here is not ranked."
            )
            yield Caveat(f"{name} lacks a feature", f"{lacks}{size}")
    syncing = [name for name in names if run.fact("servers", name, "syncs")]
    if syncing and (lax := [n for n in names if run.fact("servers", n, "syncs") is False]):
        yield Caveat(
            "Writes are not equally durable",
            f"Synced to disk before the reply: {some(syncing)}. Not synced: {some(lax)}. "
            "The variant @durable makes all of them sync.",
        )


def _data_size(run: Run) -> Iterator[Caveat]:
    memory = run.memory_bytes
    sizes: Counter[str] = Counter()
    for row in run.rows:
        if row["operation"] == "ingest":
            size = row["size_bytes"] or (row["rows"] or 0) * RAW_BYTES_A_ROW
            sizes[row["db"]] = max(sizes[row["db"]], size)
    if fitting := {db: size for db, size in sizes.items() if 0 < size < memory}:
        whose = "The largest table" if len(fitting) == len(sizes) else f"For {some(fitting)}, it"
        yield Caveat(
            "The data fits in memory",
            f"{whose} takes at most {units.format_count(max(fitting.values()), 'B')} of the "
            f"server's {units.format_count(memory, 'B')}. Larger data may rank differently.",
        )


def _values(run: Run) -> Iterator[Caveat]:
    sized = {cell.place[:2]: cell for cell in run.cells.values() if cell.values("size_bytes")}
    steps: dict[str | None, list[str]] = defaultdict(list)
    for cell in sized.values():
        steps[datasets.size_bias(cell)].append(cell.place.step)
    for bias in filter(None, steps):
        where = f" of {some(steps[bias])}" * (len(steps) > 1)
        yield Caveat("Sizes depend on the data", f"The values{where} are {bias}.")


def _precision(run: Run) -> Iterator[Caveat]:
    ranked = [cell for cell in run.cells.values() if not cell.excluded]
    samples = [[math.log(v) for v in map(summary.headline, cell.rows) if v] for cell in ranked]
    scatters = [stdev(sample) for sample in samples if len(sample) > 1]
    if ranked and not scatters:
        yield Caveat("One repeat", "It gives no interval. Run with -e repeats=3 or more.")
    if scatters and median(scatters) > NOISY_SCATTER:
        yield Caveat(
            "Noisy measurements",
            f"Repeats of a point typically scatter by {median(scatters):.0%}. A quieter host, "
            "a larger scale or more repeats would narrow the intervals.",
        )


def _absences(run: Run) -> Iterator[Caveat]:
    missing = [f"the {key} in manifest.json" for key in ("hosts", "servers") if not run.fact(key)]
    folders = [logs.folder_of(run, row) for row in run.rows if row["latency_p50_ms"]]
    if count := sum(not (folder and (folder / operations.NAME).exists()) for folder in folders):
        missing.append(f"ops.csv for {count:,} of {len(folders):,} rows")
    turns = [summary.turn_of(folder) if folder else None for folder in folders]
    hosts = max(len(run.fact("hosts") or {}), 1)
    watched = {turn for turn in set(turns) if turn and len([*turn.glob("glances-*")]) >= hosts}
    if count := sum(turn not in watched for turn in turns):
        missing.append(f"Glances logs for {count:,} of {len(folders):,} rows")
    if missing:
        text = f"It lacks {'; '.join(missing)}. What rests on that is left out."
        yield Caveat("The run folder is incomplete", text)


def _of_run(run: Run) -> Iterator[Caveat]:
    checks = (
        _completeness,
        _statuses,
        _testbed,
        _servers,
        _data_size,
        _values,
        _precision,
        _absences,
    )
    for check in checks:
        yield from check(run)


def of_agreements(agreements: Sequence[Agreement]) -> Iterator[Caveat]:
    """Yield what the databases' answers to unchecked statements say about each other."""
    for outcome, title in (
        ("disagreed", "The databases disagree"),
        ("agreed", "The databases agree on unchecked statements"),
        ("not compared", "Unchecked statements were not compared"),
    ):
        lines = [
            f"{each.place.step} {each.place.operation}"
            + f" ({', '.join(each.targets)})" * (outcome == "agreed")
            + f": {each.detail}"
            for each in agreements
            if each.outcome == outcome
        ]
        if lines := list(dict.fromkeys(lines)):
            rest = [f"{len(lines) - MOST_NAMED:,} more are in the JSON."] * (
                len(lines) > MOST_NAMED
            )
            text = "\n".join([*lines[:MOST_NAMED], *rest])
            yield Caveat(title, text, serious=outcome == "disagreed")


def find(
    runs: Sequence[Run], experiments: Sequence[Experiment], agreements: Sequence[Agreement] = ()
) -> list[Caveat]:
    """Return the caveats, serious ones first. One that holds for only some runs names them."""
    holders: dict[Caveat, list[str]] = defaultdict(list)
    for run in runs:
        for caveat in dict.fromkeys(_of_run(run)):
            holders[caveat].append(run.name)
    found = [
        caveat
        if len(names) == len(runs)
        else Caveat(f"{caveat.title} ({some(names)})", caveat.text, caveat.serious)
        for caveat, names in holders.items()
    ]
    found[:0] = of_agreements(agreements)
    if len(runs) > 1:
        found.insert(0, Caveat("Several runs", DRIFT))
    if apart := [each.title for each in experiments if each.title != each.workload]:
        text = f"Their datasets or steps differ, so they are ranked apart: {some(apart)}."
        found.insert(0, Caveat("The runs did different work", text))
    return sorted(found, key=lambda caveat: not caveat.serious)
