"""A Parquet file as a sheet."""

# ruff: noqa: S608 - no text of the file is ever part of a statement

from pathlib import Path

from tsbed.readings.options import Options
from tsbed.readings.sheet import Database, Sheet, literal

MAGIC = b"PAR1"


def _as_text(column: str, kind: str, options: Options) -> str:
    """Spell a column without loss. Data frames store a missing value as NaN."""
    if kind in {"FLOAT", "DOUBLE"}:
        column = f"nullif({column}::DOUBLE, 'nan')"
    elif not kind.startswith("DECIMAL"):
        return f"decode({column})" if kind == "BLOB" else f"{column}::VARCHAR"
    return f"replace({column}::VARCHAR, '.', '{',' if options.decimal == 'comma' else '.'}')"


def open_sheet(db: Database, path: Path, options: Options, scratch: Path) -> Sheet:
    """Create the view `sheet`."""
    # The library would take * and [ in a name as a pattern.
    link = scratch / "input.parquet"
    link.symlink_to(path)
    source = f"read_parquet({literal(link)}, hive_partitioning = false)"
    described = db.execute(f"DESCRIBE FROM {source}").fetchall()
    cells = ", ".join(
        f"{_as_text(f'#{index + 1}', kind, options)} AS c{index}"
        for index, (_, kind, *_) in enumerate(described)
    )
    db.execute(f"CREATE VIEW sheet AS SELECT row_number() OVER () AS row, {cells} FROM {source}")
    first = db.execute("SELECT * EXCLUDE (row) FROM sheet LIMIT 1").fetchone()
    columns = [name for name, *_ in described]
    return Sheet(path, columns, [cell or "" for cell in first or [""] * len(columns)], "Parquet")
