"""The steps of a conversion. Tables spill to disk, so a file may be larger than memory."""

# ruff: noqa: S608 - no text of the file is ever part of a statement

import os
from pathlib import Path

import duckdb

from tsbed import units
from tsbed.errors import TsbedError
from tsbed.readings import delimited, parquet
from tsbed.readings.layout import Layout, find_layout
from tsbed.readings.options import Options
from tsbed.readings.packing import pack
from tsbed.readings.recording import Facts
from tsbed.readings.sensors import number_sensors
from tsbed.readings.sheet import Database, Sheet, one, shown
from tsbed.readings.times import read_times
from tsbed.readings.values import read_values

_MEMORY_VARIABLE = "TSBED_CONVERT_MB"
_DEFAULT_MEMORY_MB = 1000
_THREAD_MEMORY_MB = 250
# Each column that is being read takes memory of its own.
_COLUMNS_AT_ONCE = 1000


def _memory_mb() -> int:
    text = os.environ.get(_MEMORY_VARIABLE) or str(_DEFAULT_MEMORY_MB)
    if not (text.isdecimal() and 0 < int(text) < 10**8):
        raise TsbedError(f"{_MEMORY_VARIABLE} is '{text}'. Set it to megabytes, such as 4000.")
    return int(text)


def _connect(scratch: Path) -> Database:
    memory_mb = _memory_mb()
    db = duckdb.connect(
        config={
            "temp_directory": str(scratch / "spill"),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": f"{memory_mb}MB",
            "threads": max(1, min(os.cpu_count() or 1, memory_mb // _THREAD_MEMORY_MB)),
        },
    )
    db.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
    return db


def _split_into_cells(db: Database, sheet: Sheet, layout: Layout) -> None:
    """Create `raw_cells`, with a row for each cell of a value column that is not blank."""

    def cells(columns: list[int]) -> str:
        return ", ".join(sheet.cells[index] for index in columns) or "''"

    db.execute("CREATE TABLE raw_cells (row BIGINT, stamp TEXT, label TEXT, col INT, cell TEXT)")
    for first in range(0, len(layout.values), _COLUMNS_AT_ONCE):
        columns = layout.values[first : first + _COLUMNS_AT_ONCE]
        db.execute(
            rf"""INSERT INTO raw_cells
                WITH whole AS (
                    SELECT row_number() OVER () AS row,
                           concat_ws(' ', {cells(layout.time)}) AS stamp,
                           concat_ws('/', {cells(layout.sensor)}) AS label,
                           [{cells(columns)}] AS texts
                    FROM {sheet.source}),
                split AS (
                    SELECT row, stamp, label, unnest({columns}) AS col, unnest(texts) AS text
                    FROM whole)
                SELECT row, stamp, label, col, regexp_replace(text, '^[\s\pZ]+|[\s\pZ]+$', '', 'g')
                FROM split WHERE regexp_matches(text, '[^\s\pZ]')"""
        )


def _sort_series(db: Database, sheet: Sheet, names: list[str], options: Options) -> list[str]:
    """Create `series`, with one reading for each sensor and time; say what that dropped."""
    db.execute(
        """CREATE TABLE keyed AS SELECT sensor, time_us, value, row
           FROM cells JOIN times USING (stamp) JOIN sensors USING (label, col)"""
    )
    db.execute(
        f"""CREATE TABLE sorted AS FROM keyed
            ORDER BY sensor, time_us, row {"DESC" if options.duplicates == "last" else "ASC"};
            CREATE VIEW marked AS
            SELECT *, lag(row) OVER () AS rival,
                   coalesce(sensor = lag(sensor) OVER () AND time_us = lag(time_us) OVER (), false)
                       AS repeated
            FROM sorted"""
    )
    repeats, first = one(
        db, "SELECT count(*), min((row, rival, sensor, time_us)) FROM marked WHERE repeated"
    )
    if not repeats:
        db.execute("ALTER TABLE sorted RENAME TO series")
        return []
    if not options.duplicates:
        row, rival, sensor, time_us = first
        raise sheet.fault(
            row,
            f"sensor {shown(names[sensor])} has a second reading at {units.format_time(time_us)}; "
            f"the first is on {sheet.position(rival)}. "
            "Set 'duplicates: first' or 'duplicates: last' to keep one.",
        )
    db.execute(
        "CREATE TABLE series AS SELECT sensor, time_us, value FROM marked WHERE NOT repeated"
    )
    return [f"Duplicates: {repeats:,} dropped; the {options.duplicates} of each is kept"]


def _convert_sheet(db: Database, sheet: Sheet, options: Options, packed: Path) -> Facts:
    layout = find_layout(sheet, options)
    _split_into_cells(db, sheet, layout)
    values = read_values(db, sheet, layout, options)
    times = read_times(db, sheet, layout, options)
    names = number_sensors(db, sheet, layout)
    if not names:
        raise sheet.fault(0, "found no readings. Check the file, or set 'value_column'.")
    notes = [
        f"Format: {sheet.description}",
        f"Columns: {layout.describe(sheet.columns)}",
        f"Times: {times}",
        f"Values: {values}",
        *_sort_series(db, sheet, names, options),
    ]
    return pack(db, packed, names, notes)


def convert(path: Path, options: Options, scratch: Path, packed: Path) -> Facts:
    """Write the file `packed`, working in the empty folder `scratch`."""
    with path.open("rb") as file:
        is_parquet = file.read(len(parquet.MAGIC)) == parquet.MAGIC
    open_sheet = parquet.open_sheet if is_parquet else delimited.open_sheet
    try:
        with _connect(scratch) as db:
            return _convert_sheet(db, open_sheet(db, path, options, scratch), options, packed)
    except duckdb.OutOfMemoryException:
        raise TsbedError(
            f"{path}: converting it takes more than {_memory_mb():,} MB of memory, or more disk "
            f"than {scratch} has. Raise {_MEMORY_VARIABLE}, or move XDG_CACHE_HOME."
        ) from None
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        raise TsbedError(
            f"{path}: cannot convert it: {cause}. Check that it is whole and the disk has room."
        ) from None
