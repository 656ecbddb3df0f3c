"""A CSV file as a sheet."""

# ruff: noqa: S608 - no text of the file is ever part of a statement

import re
import shutil
from collections import deque
from itertools import islice
from pathlib import Path

import duckdb

from tsbed.errors import TsbedError
from tsbed.readings.decoding import copy_as_utf8
from tsbed.readings.header import Head, find_head, records
from tsbed.readings.options import DELIMITERS, Options
from tsbed.readings.sheet import Database, Sheet, literal, one

# The library drops the rest of a file after a quote that is never closed, and says nothing.
# So the copy ends in this row, which must arrive. Being blank, it is no reading.
_LAST_ROW = "\N{PARAGRAPH SEPARATOR}"
_OPEN_QUOTE = 'a quote (") is not closed, text follows it, or the row exceeds 2 MB. Mend the line.'


def _source(db: Database, path: Path, body: Path, head: Head, first_line: int) -> str:
    """Return the SQL that reads the rows, having checked that every one can be read."""
    delimiter = DELIMITERS[head.delimiter]
    width = len(head.header.cells)
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    source = f"""read_csv({literal(body)}, columns = {{{columns}}}, delim = {literal(delimiter)},
        quote = '"', escape = '"', new_line = '\\n', auto_detect = false, header = false,
        hive_partitioning = false, null_padding = true, parallel = false, strict_mode = true)"""
    try:
        [last] = one(db, f"SELECT last(c0) FROM {source}")
    except duckdb.InvalidInputException as error:
        if not (match := re.search(r"CSV Error on Line: (\d+)", str(error))):
            raise
        line, _ = next(islice(records(body, delimiter), int(match[1]) - 1, None), (1, []))
        problem = _OPEN_QUOTE
        if "Expected Number of Columns" in str(error):
            problem = (
                f"this row has more cells than the {width} that line {head.header.line} names. "
                f"Quote cells that hold a {head.delimiter}, or set 'header_line' or 'delimiter'."
            )
        raise TsbedError(f"{path}:{first_line - 1 + line}: {problem}") from None
    if last != _LAST_ROW:
        line = max(line for line, _ in records(body, delimiter))
        raise TsbedError(f"{path}:{first_line - 1 + line}: {_OPEN_QUOTE}")
    return source


def open_sheet(db: Database, path: Path, options: Options, scratch: Path) -> Sheet:
    """Find its header, and copy what lies below into `scratch`."""
    copy, body = scratch / "whole.csv", scratch / "body.csv"
    encoding = copy_as_utf8(path, copy, options.encoding)
    head = find_head(copy, options)
    if not head:
        raise TsbedError(
            f"{path}:{options.header_line or 1}: found no header above a column of times. "
            "Add one like time,sensor,value, or set 'header_line', 'delimiter' or 'time_column'."
        )
    if not head.first:
        raise TsbedError(
            f"{path}:{head.header.line}: found no readings below this header. "
            "If it is not the header, set 'header_line'."
        )
    first_line, delimiter = head.first.line, DELIMITERS[head.delimiter]
    with copy.open("rb") as whole, body.open("wb") as out:
        deque(islice(whole, first_line - 1), maxlen=0)
        shutil.copyfileobj(whole, out)
        out.write(f"\n{_LAST_ROW}\n".encode())
    copy.unlink()
    source = _source(db, path, body, head, first_line)

    def line_of(row: int) -> int:
        if row == 0:
            return head.header.line
        lines = (line for line, cells in records(body, delimiter) if cells)
        return first_line - 1 + next(islice(lines, row - 1, None), 1)

    notes = [f"CSV, {encoding}, {head.delimiter}-separated, header on line {head.header.line}"]
    notes += [f"line {record.line} has no number and is left out" for record in head.units]
    columns = head.header.cells
    first_row = (head.first.cells + [""] * len(columns))[: len(columns)]
    cells = [f"c{index}" for index in range(len(columns))]
    return Sheet(path, source, cells, columns, first_row, "; ".join(notes), line_of, head.delimiter)
