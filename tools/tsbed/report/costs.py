"""What each point cost: the figures themselves, and the weighted score."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from tsbed.analysis import metrics, scores, standings, timings
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.findings import Findings
from tsbed.analysis.runs import Cell
from tsbed.analysis.usage import Usage
from tsbed.report import wording
from tsbed.report.document import Answer, Bar, Line, Table
from tsbed.report.wording import NOTHING, figure
from tsbed.results import table

FORMULA = (
    f"Score = 100 {wording.TIMES} (1 - sum(weight {wording.TIMES} cost / the highest such cost) / "
    "sum(weights)). It is relative: another set of databases gives other scores. Change the "
    "weights with tsbed report --weight KEY=N and --difficulty TARGET=N."
)


def _usage_line(cell: Cell, usages: Sequence[Usage]) -> Line:
    def mean(name: str) -> float | None:
        values = [usage.means[name] for usage in usages if name in usage.means]
        return fmean(values) if values else None

    done = "rows" if cell.place.writes else "operations"
    rates = [row[done] / row["seconds"] for row in cell.rows if row[done] and row["seconds"]]
    cores = standings.enter(cell, metrics.SERVER_CORES).value
    peaks = [usage.peaks["own_cores"] for usage in usages if "own_cores" in usage.peaks]
    return [
        figure(cell.overall("seconds")),
        figure(fmean(rates) if rates else None, "rows/s"),
        figure(cell.overall("latency_mean_ms")),
        wording.FEW * wording.too_few(cell, 99) + figure(timings.p99(cell)),
        figure(cores),
        # Whole seconds leave out a point's ends, so the busiest can lie below the mean.
        figure(max(*peaks, cores or 0) if peaks else None),
        figure(mean("own_memory_bytes"), "B"),
        figure(max(cell.values("server_memory_bytes"), default=None), "B"),
        figure(mean("cache_bytes"), "B"),
    ]


def resources(experiment: Experiment, found: Findings) -> Table:
    """Return each point's time, rate and latency beside the CPU and memory that it took."""
    rows: list[Line] = [
        [
            wording.place_in_step(experiment, place),
            cell.target,
            *_usage_line(cell, found.usage[cell]),
        ]
        for places in experiment.groups.values()
        for place in places
        for cell in experiment.ranked(place)
    ]
    header = ["point", "database", "seconds", "per second", "mean ms", "p99 ms"]
    header += ["mean cores", "peak cores", "mean memory", "peak memory", "page cache"]
    note = (
        "Per second counts rows written, or queries. Cores and memory are the server's own; the "
        "page cache is the whole host's. Several servers are added up. Peak cores, mean memory "
        f"and page cache need a point of 2 s or more. {wording.FEW} Too few samples."
    )
    return Table("Time, CPU and memory", header, "ll" + "r" * 9, rows, note).folded_if_long()


def _cost_name(name: str) -> str:
    return name.replace("_", " ").replace("cpu", "CPU").replace(" io", " I/O")


def _cost(name: str, value: float | None, per: str) -> str:
    if value is None:
        return NOTHING
    if name == "difficulty":
        return f"{value:g}"
    if not name.endswith("_cpu"):
        return figure(value, "B")
    if per == "second":
        return f"{figure(100 * value)}%"
    return f"{figure(1e6 * value)} \N{MICRO SIGN}s" if per == "row" else f"{figure(1e3 * value)} ms"


def _remark(entry: scores.Entry) -> str:
    if lost := sum(entry.cell.values("rows_lost")):
        return f"not ranked: lost {table.loss(lost, entry.cell.rows_written)}"
    if entry.excluded:
        return f"not ranked: {entry.excluded}"
    return ", ".join(wording.marks(entry.cell))


def score(entry: scores.Entry) -> str:
    """Write a score, with whatever qualifies it."""
    if entry.score is None:
        return str(entry.excluded)
    return f"{entry.score:.1f}" + (f" ({entry.excluded}, not ranked)" if entry.excluded else "")


def reservations(scoring: scores.Scoring) -> str:
    """Say what a score had to do without."""
    notes = []
    if names := ", ".join(map(_cost_name, scoring.omitted)):
        notes.append(f"Left out, since not known of every database: {names}.")
    if sum(entry.score is not None for entry in scoring.entries) == 1:
        notes.append("One database alone has the highest of each cost, so its score says nothing.")
    return " ".join(notes)


def score_table(experiment: Experiment, scoring: scores.Scoring) -> Table:
    """Return a point's costs, their weights and the scores."""
    rows: list[Line] = [
        [
            entry.cell.target,
            NOTHING if entry.score is None else f"{entry.score:.1f}",
            *(_cost(name, entry.costs.get(name), scoring.per) for name in scoring.weights),
            _remark(entry),
        ]
        for entry in scoring.entries
    ]
    weighted = [
        f"{_cost_name(n)} {wording.TIMES}{weight:g}" for n, weight in scoring.weights.items()
    ]
    cpu = " CPU is a share of one core." * (scoring.per == "second")
    note = f"Means over the repeats. Memory is the peak; other costs are per {scoring.per}.{cpu}"
    title = f"{wording.point_in_step(experiment, scoring.place)}: score, higher is better"
    header, align = ["database", "score", *weighted, "remarks"], f"lr{'r' * len(weighted)}l"
    return Table(title, header, align, rows, f"{note} {reservations(scoring)}".strip()).trimmed()


def score_answer(prefix: str, experiment: Experiment, scoring: scores.Scoring) -> Answer:
    """Put a point's scores into words and bars."""
    ranked = [entry.cell.target for entry in scoring.entries if not entry.excluded]
    bars = [
        Bar(entry.cell.target, score(entry), (entry.score or 0) / 100, ranked=not entry.excluded)
        for entry in scoring.entries
    ]
    context = f"weighted costs per {scoring.per}, 0 to 100, higher is better"
    return Answer(
        f"{prefix}Score: {wording.point_in_step(experiment, scoring.place)}",
        ". ".join(filter(None, [context, reservations(scoring)])),
        ranked[0] if standings.verdict(scoring.lead) == "clear" else None,
        *wording.lead(ranked, scoring.lead, "cheaper"),
        bars,
    )


def score_answers(found: Findings, experiment: Experiment) -> Iterator[Answer]:
    """Yield the scores for the first screen: those of the steps that have one point."""
    for scoring in found.scorings[experiment]:
        if len({place.point for place in experiment.steps[scoring.place.step]}) == 1:
            yield score_answer(found.prefix(experiment), experiment, scoring)
