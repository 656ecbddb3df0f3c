"""Whether the databases gave the same answers to statements that nothing else could check."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tsbed import units
from tsbed.analysis import logs
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.runs import Cell, Place

NAME = "answers.jsonl"
# Databases add in different orders, and some print fewer digits than a double has.
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-6, 1e-9
LARGEST_EXACT = 2**53
LONGEST_ROW_SHOWN = 80

Answer = dict[str, Any]
Value = float | str


@dataclass(frozen=True)
class Agreement:
    """The outcome at one place of one run. `detail` names the first disagreement, if any."""

    place: Place
    outcome: Literal["agreed", "disagreed", "not compared"]
    targets: list[str]
    detail: str


def _value(cell: object) -> Value:
    """Read a cell, so that 5, "5.0", and a time as text or in microseconds, are each the same."""
    text = "nan" if cell is None else str(cell).strip()
    for parse in (float, units.parse_time):
        with suppress(ValueError, OverflowError):
            number = float(parse(text))
            return "no value" if math.isnan(number) else number
    return text


def _same(first: Value, second: Value) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    # Times, ids and counts: a relative tolerance would let a time be half an hour off.
    if all(value.is_integer() and abs(value) < LARGEST_EXACT for value in (first, second)):
        return first == second
    return math.isclose(first, second, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)


def _sorted(rows: Sequence[Sequence[object]]) -> list[tuple[list[Value], Sequence[object]]]:
    read = [([_value(cell) for cell in row], row) for row in rows]
    return sorted(read, key=lambda pair: [(isinstance(value, str), value) for value in pair[0]])


def _unmatched(first: Answer, second: Answer) -> tuple[str, str] | None:
    """Return what each of two answers has in place of the other's, whatever the rows' order."""
    if first["row_count"] != second["row_count"]:
        return f"{first['row_count']:,} rows", f"{second['row_count']:,} rows"
    if "rows" not in first or "rows" not in second:
        return None
    left = _sorted(second["rows"])
    for values, row in _sorted(first["rows"]):
        for index, (others, _) in enumerate(left):
            if len(values) == len(others) and all(map(_same, values, others)):
                del left[index]
                break
        else:
            ours, theirs = (json.dumps(each)[:LONGEST_ROW_SHOWN] for each in (row, left[0][1]))
            return ours, theirs
    return None


def _parsed(line: bytes, operation: str) -> Answer | None:
    with suppress(ValueError, TypeError, KeyError):
        answer: Answer = json.loads(line)
        rows, count = answer.get("rows") if isinstance(answer, dict) else None, answer["row_count"]
        whole = rows is None or (len(rows) == count and all(isinstance(r, list) for r in rows))
        numbered = isinstance(count, int) and isinstance(answer["index"], int)
        if whole and numbered and answer["operation"] == operation:
            return {key: value for key, value in answer.items() if value is not None}
    return None


def _pairs(first: Path, second: Path, operation: str) -> Iterator[tuple[Answer, Answer]]:
    """Yield the answers of the same index. Clients finish in any order, so one file is sought."""
    with suppress(OSError), first.open("rb") as ours, second.open("rb") as theirs:
        offsets, offset = {}, 0
        for line in ours:
            if answer := _parsed(line, operation):
                offsets[answer["index"]] = offset
            offset += len(line)
        for other in filter(None, (_parsed(line, operation) for line in theirs)):
            if other["index"] in offsets:
                ours.seek(offsets[other["index"]])
                if answer := _parsed(ours.readline(), operation):
                    yield answer, other


def _met(cells: Sequence[Cell]) -> Iterator[tuple[int, tuple[Cell, Cell], Answer, Answer]]:
    """Yield each repeat's answers of the first database that has some, beside each other's."""
    for repeat in sorted({row["repeat"] for cell in cells for row in cell.rows}):
        files = [
            (cell, folder / NAME)
            for cell in cells
            for row in cell.rows
            if row["repeat"] == repeat and row["status"] in {"verified", "unchecked"}
            if (folder := logs.folder_of(cell.target.run, row)) and (folder / NAME).exists()
        ]
        for cell, path in files[1:]:
            for answers in _pairs(files[0][1], path, cell.place.operation):
                yield repeat, (files[0][0], cell), *answers


def _among(cells: Sequence[Cell]) -> Agreement:
    place, targets = cells[0].place, dict[str, None]()
    count = empty = unlisted = 0
    for repeat, pair, first, second in _met(cells):
        names = [cell.target.label for cell in pair]
        if gave := _unmatched(first, second):
            detail = (
                f"In repeat {repeat}, at index {first['index']} of {NAME}, "
                f"{names[0]} gave {gave[0]} and {names[1]} gave {gave[1]}."
            )
            return Agreement(place, "disagreed", names, detail)
        targets |= dict.fromkeys(names)
        count += 1
        empty += not first["row_count"]
        unlisted += "rows" not in first or "rows" not in second
    if not count:
        return Agreement(place, "not compared", [], "No two databases left answers.")
    detail = f"{count:,} pairs of answers"
    detail += f", {empty:,} of them empty" * bool(empty)
    detail += f", {unlisted:,} of them by their row count only" * bool(unlisted)
    return Agreement(place, "agreed", list(targets), f"{detail}.")


def find(experiment: Experiment) -> Iterator[Agreement]:
    """Yield the outcome of each unchecked query. Runs are kept apart: their seeds may differ."""
    for place, all_cells in experiment.cells.items():
        for run in experiment.runs:
            cells = [cell for cell in all_cells if cell.target.run is run]
            if place.writes or not any(cell.unchecked for cell in cells):
                continue
            if experiment.mixed(place):
                reason = "Beside writers, each database has other rows at the time of a query."
                yield Agreement(place, "not compared", [], reason)
            else:
                yield _among(cells)
