"""What `tsbed compare` prints."""

from collections import defaultdict
from collections.abc import Iterator

from tsbed.analysis import caveats
from tsbed.analysis.compare import Change, Comparison
from tsbed.analysis.runs import Cell, Run
from tsbed.results import differences, table

_HEADER = ("db", "step", "point", "unit", "A", "B", "change", "95% interval", "verdict")
_LARGEST_CHANGE_SHOWN = 100


def _percent(ratio: float) -> str:
    return f"{ratio - 1:+.1%}" if ratio <= _LARGEST_CHANGE_SHOWN else ">+9900%"


def _line(change: Change, *, with_workload: bool) -> Iterator[str]:
    place, interval = change.cell.place, change.ratio.interval
    step = f"{place.workload}/{place.step}" if with_workload else place.step
    yield from (change.cell.target.db, step if place.writes else f"{step} {place.operation}")
    yield from (place.point, change.metric.unit)
    yield from (table.figure(change.cell.rows[0], v) for v in (change.before, change.after))
    yield _percent(change.ratio.value)
    yield " to ".join(map(_percent, interval)) if interval else ""
    yield change.outcome.upper() if change.outcome == "worse" else change.outcome


def _name(cell: Cell) -> str:
    return " ".join([cell.target.db, *cell.place])


def _exceptions(result: Comparison) -> Iterator[str]:
    for cell, reason in result.broken:
        messages = "".join(f": {message}" for message in cell.values("message")[:1])
        if lost := sum(cell.values("rows_lost")):
            messages = f": {lost:,} of {cell.rows_written:,}"
        yield f"No longer passes: {_name(cell)}: {reason}{messages}"
    skipped: dict[str, list[str]] = defaultdict(list)
    for cell, reason in result.skipped:
        skipped[reason].append(f"{cell.target.db} {cell.place.step}")
    for reason, names in skipped.items():
        yield f"Not compared, {reason}: {caveats.some(names)}."


def _testbeds(first: Run, second: Run) -> Iterator[str]:
    found = differences.between(first.manifest, second.manifest)
    yield "What differs between the testbeds:" if found else "The manifests show no difference."
    yield from (f"  {line}" for line in found)
    for name, run in (("A", first), ("B", second)):
        yield from (f"Warning in {name}: {warning}" for warning in run.fact("warnings") or [])


def _conclusion(result: Comparison) -> Iterator[str]:
    if result.judged:
        yield f"Welch's intervals, widened to hold for all {len(result.judged):,} points together."
        yield caveats.DRIFT
    threshold = f"{100 * result.threshold:g}%"
    outcomes = [change.outcome for change in result.changes]
    if result.regressed:
        yield (
            f"Regression. Points surely worse by more than {threshold}: "
            f"{outcomes.count('worse'):,}. Points that no longer pass: {len(result.broken):,}."
        )
    elif result.judged:
        yield f"No regression shown: no point is surely worse by more than {threshold}."
    if unsure := outcomes.count("inconclusive") + outcomes.count("no interval"):
        yield (
            f"For {unsure:,} of {len(outcomes):,} points the repeats can neither show nor rule out "
            "such a change. More repeats would narrow the intervals."
        )


def render(first: Run, second: Run, result: Comparison) -> str:
    """Return the changes, what differs between the testbeds, and the conclusion."""
    several = len({change.cell.place.workload for change in result.changes}) > 1
    lines = [_line(change, with_workload=several) for change in result.changes]
    paragraphs = [
        [f"A: {first.folder}", f"B: {second.folder}"],
        _exceptions(result),
        _testbeds(first, second),
        _conclusion(result),
    ]
    texts = ["\n".join(map(table.printable, paragraph)) for paragraph in paragraphs]
    if lines:
        texts.insert(1, table.render(table.grid(_HEADER, lines, text_columns=4)))
    return "\n\n".join(filter(None, texts))
