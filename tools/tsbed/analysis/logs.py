"""Reads the CSV logs of a run folder in pieces, by column name, whatever state they are in."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsbed.analysis.runs import Cell, Run, dig
from tsbed.results import files, point
from tsbed.results.summary import Row

Array = NDArray[np.float64]
Parser = Callable[[str], float]

LINES_A_PIECE = 5_000
_DEPTH_OF_A_POINT = 6  # db/repeat/points/workload/step/point


def _lenient(parse: Parser) -> Parser:
    def parse_or_nan(text: str) -> float:
        try:
            return parse(text)
        except ValueError:
            return math.nan

    return parse_or_nan


def _parsed(lines: list[str], parsers: Mapping[int, Parser]) -> Array:
    """Return a row for each column. NumPy's own, fast parser stops at an empty or odd cell."""
    load = partial(np.loadtxt, lines, delimiter=",", comments=None, usecols=[*parsers], ndmin=2)
    try:
        values = load(converters={at: parse for at, parse in parsers.items() if parse is not float})
    except ValueError:
        values = load(converters={at: _lenient(parse) for at, parse in parsers.items()})
    return np.where(np.isfinite(values), values, np.nan).T


def pieces(path: Path, columns: Mapping[str, Parser]) -> Iterator[dict[str, Array]]:
    """Yield some columns of a log. An absent column, or an empty or odd cell, is NaN.

    A line with too few or too many cells is dropped, since its values may have shifted.
    """
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.readline().rstrip().split(",")
        places = {name: index for index, name in enumerate(header) if name in columns}
        commas = len(header) - 1
        whole = (line for line in file if line.count(",") == commas)
        while places and commas and (lines := list(islice(whole, LINES_A_PIECE))):
            found = _parsed(lines, {index: columns[name] for name, index in places.items()})
            absent = dict.fromkeys(columns, np.full(len(lines), np.nan))
            yield absent | dict(zip(places, found, strict=True))


def table(path: Path, columns: Mapping[str, Parser]) -> dict[str, Array]:
    """Return some whole columns of a file; empty ones if it is missing."""
    parts = list(pieces(path, columns))
    return {name: np.concatenate([[], *(part[name] for part in parts)]) for name in columns}


def record(path: Path) -> Any:  # noqa: ANN401
    """Return a JSON file, or None if it is missing or damaged."""
    try:
        return files.read_json(path)
    except (OSError, ValueError):
        return None


def folder_of(run: Run, row: Row) -> Path | None:
    """Return a row's folder, unless the row names none or one outside its run."""
    name = Path(row["folder"] or "")
    inside = not name.is_absolute() and ".." not in name.parts
    return run.folder / name if inside and len(name.parts) >= _DEPTH_OF_A_POINT else None


def results(cell: Cell) -> Iterator[Any]:
    """Yield the result.json of each repeat, or None in its place."""
    for row in cell.rows:
        folder = folder_of(cell.target.run, row)
        yield record(folder / point.RESULT) if folder else None


def windows(folder: Path) -> list[list[int]]:
    """Return when a point was timed, in microseconds of the client's clock."""
    return dig(record(folder / point.RESULT), "windows") or []
