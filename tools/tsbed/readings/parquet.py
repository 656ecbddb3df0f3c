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
    """Read its columns and its first row."""
    # The library would take * and [ in a name as a pattern.
    link = scratch / "input.parquet"
    link.symlink_to(path)
    source = f"read_parquet({literal(link)}, hive_partitioning = false)"
    described = db.execute(f"DESCRIBE FROM {source}").fetchall()
    columns = [name for name, *_ in described]
    cells = [_as_text(f"#{at}", kind, options) for at, (_, kind, *_) in enumerate(described, 1)]
    first = db.execute(f"SELECT {', '.join(cells)} FROM {source} LIMIT 1").fetchone()
    first_row = [cell or "" for cell in first or [""] * len(columns)]
    return Sheet(path, source, cells, columns, first_row, "Parquet")
