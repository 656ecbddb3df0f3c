"""Reads the CSV logs of a run folder in pieces, by column name, whatever state they are in."""

import csv
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsbed.analysis.runs import Run, dig
from tsbed.results import files, point
from tsbed.results.summary import Row

Array = NDArray[np.float64]
Parser = Callable[[str], float]

LINES_A_PIECE = 5_000
_DEPTH_OF_A_POINT = 6  # db/repeat/points/workload/step/point


def _parsed(parse: Parser, cells: list[str]) -> Array:
    def lenient(text: str) -> float:
        try:
            return parse(text)
        except ValueError:
            return math.nan

    try:
        values = np.fromiter(map(parse, cells), float)
    except ValueError:
        values = np.fromiter(map(lenient, cells), float)
    return np.where(np.isfinite(values), values, np.nan)


def pieces(path: Path, columns: Mapping[str, Parser]) -> Iterator[dict[str, Array]]:
    """Yield some columns of a file. An absent column, or an empty or odd cell, is NaN.

    A line with too few or too many cells is dropped, since its values may have shifted.
    """
    with (
        suppress(OSError, csv.Error),
        path.open(newline="", encoding="utf-8-sig", errors="replace") as file,
    ):
        reader = csv.reader(file)
        header = next(reader, [])
        whole = (line for line in reader if len(line) == len(header))
        places = {name: index for index, name in enumerate(header) if name in columns}
        while lines := list(islice(whole, LINES_A_PIECE)):
            yield {name: np.full(len(lines), np.nan) for name in columns} | {
                name: _parsed(columns[name], [line[index] for line in lines])
                for name, index in places.items()
            }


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


def windows(folder: Path) -> list[list[int]]:
    """Return when a point was timed, in microseconds of the client's clock."""
    return dig(record(folder / point.RESULT), "windows") or []
