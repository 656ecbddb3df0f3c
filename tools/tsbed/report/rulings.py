"""Whether each database holds a load, in the user's terms: fixed rates, and capacity."""

from collections.abc import Iterator, Sequence

from tsbed import units
from tsbed.analysis import datasets, standings
from tsbed.analysis.capacity import Capacity
from tsbed.analysis.caveats import LONGEST_MESSAGE
from tsbed.analysis.findings import Findings
from tsbed.analysis.pacing import Holding
from tsbed.analysis.runs import Cell
from tsbed.report import wording
from tsbed.report.document import Ruling, Statement, Tone
from tsbed.results import table

_TONES: dict[str, Tone] = {"held": "good", "held, with loss": "bad", "not held": "bad"}
_DURABILITY = {
    True: "Writes are synced to disk before the reply.",
    False: "Writes are not synced before the reply: a power cut can lose some.",
    None: "Whether writes are synced is not recorded.",
}


def _rate(rate: float) -> str:
    return f"{units.format_count(rate)} rows/s"


def _time(seconds: float) -> str:
    return units.format_roughly(seconds) if seconds >= 10 else f"{seconds:.2g} s"


def _sensors(rate: float, interval_us: float | None) -> str:
    """Write a rate as the sensors that it serves in full."""
    if not interval_us:
        return _rate(rate)
    count = int(round(rate * interval_us / units.US_PER_S, 6))
    every = units.format_duration(max(1, round(interval_us)))
    return f"{count:,} sensor{'s' * (count != 1)} every {every} ({_rate(rate)})"


def _sentence(text: str) -> str:
    return f"{text[:LONGEST_MESSAGE].rstrip('. ')}."


def _trouble(cell: Cell) -> str | None:
    """Return what kept a repeat from passing its checks."""
    for row in cell.rows:
        if row["status"] not in {"verified", "unchecked"}:
            status = (row["status"] or "no status").capitalize()
            return _sentence(": ".join(filter(None, [status, row["message"]])))
    return None


def _statement(cell: Cell, verdict: str, sentences: Sequence[str | None]) -> Statement:
    text = " ".join(filter(None, sentences))
    return Statement(cell.target, verdict, _TONES.get(verdict, "open"), text)


def _of_holding(holding: Holding) -> Statement:
    cell = holding.cell
    if trouble := _trouble(cell):
        return _statement(cell, holding.outcome, [trouble])
    sentences = []
    if holding.outcome == "not held" and holding.reached:
        sentences.append(f"It reached {_sensors(holding.reached, holding.interval_us)}.")
        if any(cell.values("client_bound")):
            sentences.append("The client, not the server, set the pace.")
    if holding.rows_lost is None:
        sentences.append("The stored rows were not checked.")
    elif holding.rows_lost:
        sentences.append(f"It lost {table.loss(holding.rows_lost, holding.rows)}.")
    else:
        sentences.append("Nothing was lost.")
    if slowest := max(cell.values("latency_max_ms"), default=None):
        sentences.append(f"The longest wait was {wording.figure(slowest)} ms.")
    return _statement(cell, holding.outcome, sentences)


def _worst_of(cells: Sequence[Cell]) -> str:
    repeats = max(len(cell.rows) for cell in cells)
    return f"the worst of {repeats} repeats" if repeats > 1 else "one repeat"


def _fixed_rate(name: str, holdings: Sequence[Holding]) -> Ruling:
    cells = [holding.cell for holding in holdings]
    interval_us = next(filter(None, (holding.interval_us for holding in holdings)), None)
    load = _sensors(max(holding.rate for holding in holdings), interval_us)
    seconds = min((value for cell in cells for value in cell.values("seconds")), default=None)
    context = [seconds and f"for {_time(seconds)}", _worst_of(cells)]
    statements = list(map(_of_holding, holdings))
    return Ruling(f"{name}: {load}", "; ".join(filter(None, context)), statements)


def _bracket(found: Capacity, held: float) -> Iterator[str]:
    search = found.search
    if held:
        hold = search.hold_s or found.row["seconds"]
        confirmed = f", confirmed for {_time(hold)}" if hold else ""
        least = "at least " * (found.failed is None)
        yield f"It sustains {least}{_sensors(held, search.interval_us)}{confirmed}."
    else:
        yield "It held no rate that was tried."
    if found.failed is None:
        yield "The search ended at the highest rate allowed."
    else:
        yield _sentence(
            ": ".join(filter(None, [f"It failed at {_rate(found.failed)}", found.ended_by]))
        )
    if found.required == "undecided":
        yield "The required rate was not tried."
    if any(found.cell.values("client_bound")):
        yield "The client, not the server, set the pace."
    if lost := sum(found.cell.values("rows_lost")):
        yield f"It lost {table.loss(lost, found.cell.rows_written)}."


def _footprint(found: Capacity) -> Iterator[str]:
    target = found.cell.target
    if year := found.bytes_a_year:
        load = "the required load" if found.search.required_rows_per_s else "that rate"
        bias = standings.UNCOMPRESSED if target.cut_down else datasets.size_bias(found.cell)
        remark = f" ({bias})" if bias else ""
        yield f"A year of {load} takes {units.format_count(year, 'B')}{remark}."
    if (size := found.row["size_bytes"]) and (memory := target.run.memory_bytes):
        sizes = f"({units.format_count(size, 'B')} against {units.format_count(memory, 'B')})"
        if size < memory:
            yield f"The table fits in the server's memory {sizes}: a larger one may hold less."
        else:
            yield f"The table is larger than the server's memory {sizes}."
    syncs = target.fact("syncs")
    yield _DURABILITY[syncs if isinstance(syncs, bool) else None]


def _of_capacity(found: Capacity) -> Statement:
    if found.held is None:
        verdict = "unsupported" if found.cell.excluded == "unsupported" else "no result"
        return _statement(found.cell, verdict, [_trouble(found.cell)])
    lines = "\n".join(map(" ".join, [_bracket(found, found.held), _footprint(found)]))
    return _statement(found.cell, found.required or _rate(found.held), [lines])


def _capacity(name: str, capacities: Sequence[Capacity]) -> Ruling:
    search = max((found.search for found in capacities), key=lambda each: len(each.trials))
    need = search.required_rows_per_s
    context = [
        f"{key.removesuffix('_ms').replace('_', ' ')} within {limit:,g} ms"
        for key, limit in search.limits.items()
        if limit
    ]
    if search.preload_rows is not None:
        rows = f"{units.format_count(search.preload_rows)} rows"
        context.append(f"from a table of {rows}" if search.preload_rows else "from an empty table")
    if sensors := capacities[0].row["sensors"]:
        context.append(f"every rate was sent as {sensors:,} sensors")
    context.append(_worst_of([found.cell for found in capacities]))
    load = _sensors(need, search.interval_us) if need else "the highest rate that is sustained"
    return Ruling(f"{name}: {load}", "; ".join(context), list(map(_of_capacity, capacities)))


def of_findings(found: Findings) -> list[Ruling]:
    """Rule on every search for capacity, then on every ingest at a fixed rate."""
    searched, paced = [], []
    for experiment in found.experiments:
        for place in (place for place in experiment.cells if place.writes):
            cells = experiment.cells[place]
            name = found.prefix(experiment) + wording.point_in_step(experiment, place)
            if place.searches:
                searched.append(_capacity(name, [found.capacities[cell] for cell in cells]))
            elif experiment.paced(place):
                paced.append(_fixed_rate(name, [found.holdings[cell] for cell in cells]))
    return searched + paced
