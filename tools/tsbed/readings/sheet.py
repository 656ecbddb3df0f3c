"""A file as rows of text, whatever its format, and the database in which it is worked on."""

# ruff: noqa: S608 - no text of the file is ever part of a statement

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from numpy.typing import NDArray

from tsbed.errors import TsbedError

Database = duckdb.DuckDBPyConnection

CHUNK_ROWS = 1 << 18


@dataclass(frozen=True)
class Sheet:
    """In SQL, `source` is its rows and `cells` its columns as text. Rows count from 1."""

    path: Path
    source: str
    cells: list[str]
    columns: list[str]
    first_row: list[str]
    description: str
    line_of: Callable[[int], int] | None = None
    delimiter: str | None = None

    def position(self, row: int) -> str:
        """Name a row as the user finds it."""
        return f"line {self.line_of(row)}" if self.line_of else f"row {row}"

    def fault(self, row: int, problem: str) -> TsbedError:
        """Return the error for a row; row 0 is the header."""
        if self.line_of:
            return TsbedError(f"{self.path}:{self.line_of(row)}: {problem}")
        return TsbedError(f"{self.path}: {f'row {row}: ' if row else ''}{problem}")


def shown(cell: str) -> str:
    """Quote a cell for a message."""
    return repr(cell if len(cell) <= 60 else f"{cell[:57]}...")


def literal(text: object) -> str:
    """Quote text for SQL, where a parameter cannot stand."""
    return "'" + str(text).replace("'", "''") + "'"


def one(db: Database, query: str) -> tuple[Any, ...]:
    """Return the row of an aggregate."""
    [row] = db.execute(query).fetchall()
    return row


def chunks(db: Database, table: str, columns: str) -> Iterator[dict[str, NDArray[Any]]]:
    """Read a table in the order in which it was written, a bounded piece at a time."""
    [rows] = one(db, f"SELECT count(*) FROM {table}")
    for first in range(0, rows, CHUNK_ROWS):
        yield db.execute(
            f"SELECT {columns} FROM {table} WHERE rowid >= {first} AND rowid < {first + CHUNK_ROWS}"
        ).fetchnumpy()
