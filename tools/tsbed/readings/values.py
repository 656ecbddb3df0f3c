"""Reads the values of a file, all with one decimal mark."""

# ruff: noqa: S608 - no text of the file is ever part of a statement

from tsbed.readings.layout import Layout
from tsbed.readings.options import Mark, Options
from tsbed.readings.sheet import Database, Sheet, literal, one, shown

_MINUS = "\N{MINUS SIGN}"
_SPACES = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
# The decimal mark, and what may then stand between thousands.
_SIGNS: dict[Mark, tuple[str, str]] = {"point": (".", "," + _SPACES), "comma": (",", "." + _SPACES)}


def _fits(mark: Mark) -> str:
    sign, groups = _SIGNS[mark]
    whole = rf"(\d+|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)"
    number = rf"[-+{_MINUS}]?({whole}([{sign}]\d*)?|[{sign}]\d+)(e[+-]?\d+)?"
    return f"regexp_full_match(cell, {literal(f'(?i){number}|true|false')})"


def _number(mark: Mark) -> str:
    """Return the SQL for a cell's value; NULL for text. Adding 0 turns -0.0 into 0.0."""
    sign, groups = _SIGNS[mark]
    quick = f"try_cast(replace(cell, '{sign}', '.') AS DOUBLE)"
    signs = literal(f"{sign}{_MINUS}{groups}")
    return f"""0 + CASE
        WHEN regexp_full_match(cell, '-?[0-9]{{1,99}}([{sign}][0-9]+)?') THEN {quick}
        WHEN lower(cell) IN ('true', 'false') THEN (lower(cell) = 'true')::DOUBLE
        WHEN {_fits(mark)} THEN try_cast(translate(cell, {signs}, '.-') AS DOUBLE) END"""


def _find_mark(db: Database, sheet: Sheet) -> Mark:
    """Go by the cells that only one mark fits; 1,234 and 1.234 fit both."""
    points, commas, doubtful, cell = one(
        db,
        f"""SELECT count(*) FILTER (point AND NOT comma), count(*) FILTER (comma AND NOT point),
                   min(row) FILTER (point AND comma), arg_min(cell, row) FILTER (point AND comma)
            FROM (SELECT row, cell, {_fits("point")} AS point, {_fits("comma")} AS comma
                  FROM raw_cells WHERE contains(cell, '.') OR contains(cell, ','))""",
    )
    if points or commas or not doubtful:
        return "comma" if commas > points else "point"
    usual: Mark = "comma" if sheet.delimiter == "semicolon" else "point"
    if _SIGNS[usual][0] not in cell:
        raise sheet.fault(
            doubtful,
            f"{shown(cell)} is ambiguous: is that a decimal mark or a thousands mark? "
            "Set 'decimal: point' or 'decimal: comma'.",
        )
    return usual


def _text_remedy(db: Database, layout: Layout, column: int, cell: str) -> str:
    [numbers] = one(db, f"SELECT count(*) FROM numbers WHERE col = {column} AND isfinite(value)")
    if not numbers and not layout.sensor:
        return (
            "If the column names the sensors, set 'sensor_column'; "
            "to leave it out, list it in 'ignore', or set 'text: skip'."
        )
    marks = ", or check 'decimal'" if "," in cell or "." in cell else ""
    return f"Set 'text: skip' to take such cells as no reading{marks}."


def read_values(db: Database, sheet: Sheet, layout: Layout, options: Options) -> str:
    """Turn `raw_cells` into the view `cells(row, col, stamp, label, value)`, and say how."""
    mark = options.decimal or _find_mark(db, sheet)
    db.execute(f"""CREATE VIEW numbers AS SELECT *, {_number(mark)} AS value FROM raw_cells""")
    is_reading = "coalesce(isfinite(value), false)"
    if options.text:
        is_reading += " AND regexp_matches(stamp, '[0-9]')"
    texts, first = one(
        db, f"SELECT count(*), min((row, col, cell)) FROM numbers WHERE NOT ({is_reading})"
    )
    note = f"decimal {mark}"
    if texts:
        row, column, cell = first
        if not options.text:
            raise sheet.fault(
                row,
                f"{shown(cell)} in column {shown(sheet.columns[column])} is not a finite number "
                f"with a decimal {mark}. {_text_remedy(db, layout, column, cell)}",
            )
        note += f"; cells skipped as text: {texts:,}, the first on {sheet.position(row)}"
    db.execute(f"CREATE VIEW cells AS FROM numbers WHERE {is_reading if texts else 'true'}")
    return note
