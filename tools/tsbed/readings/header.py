"""Finds the delimiter and the header of a CSV file, below whatever titles it has."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from pathlib import Path

from tsbed.readings import layout, spelling
from tsbed.readings.options import DELIMITERS, MAX_HEADER_LINE, Options

_MAX_UNIT_ROWS = 3


@dataclass(frozen=True)
class Record:
    """A row, and the line on which it starts. Empty cells at its end are left out."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Head:
    """A header, the rows of units below it, and the first row of readings."""

    delimiter: str
    header: Record
    units: list[Record]
    first: Record | None


def records(path: Path, delimiter: str, first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with its line; an empty line has no cells. Stop at one that never ends."""
    with path.open(encoding="utf-8") as file:
        lines = islice(file, first_line - 1, None)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
        line = first_line
        try:
            for cells in reader:
                yield line, cells
                line = first_line + reader.line_num
        except csv.Error:
            yield line, [""]


def _top(path: Path, delimiter: str) -> Iterator[Record]:
    for line, raw in islice(records(path, delimiter), MAX_HEADER_LINE + _MAX_UNIT_ROWS + 1):
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Record(line, cells)


def _is_data(record: Record) -> bool:
    """Tell readings, even faulty ones, from units such as m3/h."""
    return any(spelling.is_time(cell) or re.search(r"\d{4}", cell) for cell in record.cells)


def _heads(path: Path, delimiter: str) -> Iterator[Head]:
    """Yield each row as a header, with what follows it."""
    rows = _top(path, DELIMITERS[delimiter])
    window = list(islice(rows, _MAX_UNIT_ROWS + 2))
    while window:
        header, *below = window
        units = list(takewhile(lambda record: not _is_data(record), below))
        if len(header.cells) > 1:
            yield Head(delimiter, header, units, next(iter(below[len(units) :]), None))
        window = [*below, *islice(rows, 1)]


def _names_time(head: Head, options: Options) -> bool:
    """Tell whether a row names the time, with a time below that name and none beside it."""
    column = layout.named_time(head.header.cells, options)
    if column is None or any(map(spelling.has_date, head.header.cells)):
        return False
    if not head.first:
        return not _is_data(head.header)
    if any(_names_time(replace(head, header=row, units=[]), options) for row in head.units):
        # Either this is a title, such as `Time,08:00`, or the other a unit, such as `TS`.
        below = max(len(row.cells) for row in head.units)
        if below > len(head.header.cells) or any(map(spelling.is_time, head.header.cells)):
            return False
    cell = "".join(head.first.cells[column : column + 1])
    return bool(options.time_format) or spelling.is_time(cell)


def _tops_readings(head: Head, options: Options) -> bool:
    """Tell whether a row of names stands right above a row that is, or should be, readings."""
    names = head.header.cells
    if not head.first or head.units or len(head.first.cells) > len(names):
        return False
    has_time = layout.named_time(names, options) is not None
    return not any(map(spelling.is_time, names)) and (
        has_time or any(map(spelling.is_moment, head.first.cells))
    )


def find_head(path: Path, options: Options) -> Head | None:
    """Return the first row that names the time; failing that, the first above a time."""
    delimiters = [options.delimiter] if options.delimiter else ["tab", "semicolon", "bar", "comma"]
    tests: list[Callable[[Head], bool]] = [
        lambda head: _names_time(head, options),
        lambda head: _tops_readings(head, options),
        # Its first row is faulty, and gets a message of its own.
        lambda head: layout.named_time(head.header.cells, options) is not None,
    ]
    if options.header_line:
        tests = [lambda head: head.header.line == options.header_line]
    for test in tests:
        found = (next(filter(test, _heads(path, delimiter)), None) for delimiter in delimiters)
        if head := max(filter(None, found), key=lambda head: len(head.header.cells), default=None):
            return head
    return None
