"""A file as people save it gives the same rows as a clean one, or names the line and the option."""

import gzip
import math
import re

import duckdb
import pytest

from tsbed.errors import TsbedError

T = 1_710_324_000_000_000  # 2024-03-13T10:00:00Z
S = 1_000_000
ROWS = [(T, "Kühler", -0.25), (T, "pump A", 1234.5), (T + 90 * S, "pump A", 3.0)]
HEADER = "time,sensor,value\n"
BODY = """\
2024-03-13T10:00:00Z,Kühler,-0.25
2024-03-13T10:00:00Z,pump A,1234.5
2024-03-13T10:01:30Z,pump A,3
"""
LONG = HEADER + BODY
WIDE = "time,pump A,Kühler\n2024-03-13 10:00:00,1234.5,-0.25\n2024-03-13 10:01:30,3,\n"
GERMAN = LONG.replace(",", ";").replace(".", ",")


def each_row(change, text=LONG):
    return "".join(change(line.split(",")) + "\n" for line in text.splitlines())


SAME = {
    "long": LONG,
    "wide": WIDE,
    "mark": LONG.encode("utf-8-sig"),
    "utf-16": LONG.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": LONG.encode("utf-16-be"),
    "windows-1252": WIDE.encode("cp1252"),
    "gzip": gzip.compress(LONG.encode(), mtime=0),
    "mixed line ends": LONG.replace("\n", "\r\n", 1).replace("5\n", "5\r").rstrip(),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\N{NO-BREAK SPACE}234"),
    "thousands commas": LONG.replace("1234.5", '"1,234.5"'),
    "exponent and minus": LONG.replace("-0.25", "\N{MINUS SIGN}2.5E-01"),
    "titles": f'Plant "A", line 2\nDate,2024-03-14\nTime,08:00\nRows,3\n,,\n\n{LONG}',
    "titles above other names": "Export\nMade,2024-03-14\n\n" + WIDE.replace("time", "when"),
    "a time above the header": f"Time,08:00\n{LONG}",
    "units that name the time": LONG.replace("\n", "\nTS,,bar\n", 1),
    "sep line": f"sep=;\n{GERMAN}",
    "units": WIDE.replace("\n", "\nUTC,m³/h,°C\n", 1),
    "blank rows": LONG.replace("\n", "\n\n  \n,,\n"),
    "letter case": "TimeStamp , SENSOR_ID ,Value (bar)\n"
    + BODY.replace("T", "t").replace("Z", "z"),
    "unsorted": HEADER + "".join(reversed(BODY.splitlines(keepends=True))),
    "reversed columns": each_row(lambda cells: ",".join(reversed(cells))),
    "quotes and spaces": each_row(lambda cells: ", ".join(f'" {cell} "' for cell in cells)),
    "empty last column": LONG.replace("\n", ",\n"),
    "another column": each_row(lambda cells: ",".join([*cells, "good"])),
    "unnamed index": each_row(lambda cells: "," + ",".join(cells), WIDE).replace("\n,", "\n7,"),
    "remarks": WIDE.replace("\n", ",Remarks\n", 1).replace(",\n", ",,checked\n"),
    "unnamed time": WIDE.removeprefix("time"),
    "date and time apart": "Date," + WIDE.replace("-13 ", "-13,"),
    "invisible differences": LONG.replace("ü", "u\u0308").replace(" ", "\N{NO-BREAK SPACE}", 1),
    "empty cells": LONG + "2024-03-13T10:05:00Z,idle,\n2024-03-13T10:05:00Z,pump A, \n",
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_same_rows(read, content):
    assert read(content) == ROWS


def timed(*times):
    return "time,a\n" + "".join(f'"{time}",1\n' for time in times)


SPELLINGS = {
    "2024-03-13T11:00:00+01:00": T,
    "2024-03-13 04:30:00 -0530": T,
    "2024-03-13 10:00:00.123456789 UTC": T + 123_456,
    "20240313T100000Z": T,
    "2024/3/13 10:00": T,
    "13.03.2024 10:00:00,5": T + S // 2,
    "13.03.24, 10:00": T,
    "01.03.2024 10:00": T - 12 * 86_400 * S,
    "13/03/2024 10:00": T,
    "3/13/24 12:00:00 AM": T - 10 * 3600 * S,
    "3/13/2024 1:00 p.m.": T + 3 * 3600 * S,
    "13-Mar-24 10:00:00": T,
    "13. März 2024 10:00": T,
    "Wed, 13 Mar 2024 10:00:00 GMT": T,
    "March 13, 2024 10:00": T,
    "12 Mar 2024 24:00": T - 10 * 3600 * S,
    "1710324000": T,
    "1710324000.1229999": T + 123_000,
    "1710324000001": T + 1000,
    "1710324000000001": T + 1,
    "1710324000000001999": T + 1,
}


@pytest.mark.parametrize(("text", "time_us"), SPELLINGS.items())
def test_time_spellings(read, text, time_us):
    assert read(timed(text)) == [(time_us, "a", 1)]


def test_a_later_date_settles_the_order(read):
    rows = read(timed("03/12/2024 10:00", "03/13/2024 10:00"))
    assert [row[0] for row in rows] == [T - 86_400 * S, T]


AGAIN = LONG + "\n2024-03-13 11:00+01:00,pump A,7\n"
ONE = [(T, "a", 1)]
# The file; the line; the options that settle it; the rows with them.
QUESTIONS = {
    "day or month": (
        timed("03/03/2024 10:00", "03/12/2024 10:00"),
        3,
        {"date_order": "mdy"},
        [(T - 10 * 86_400 * S, "a", 1), (T - 86_400 * S, "a", 1)],
    ),
    "day or year": (timed("24/03/13 10:00"), 2, {"date_order": "ymd"}, ONE),
    "spreadsheet days": (timed("45364.4166666667"), 2, {"epoch": "spreadsheet"}, ONE),
    "small numbers": (timed("5"), 2, {"epoch": "ms"}, [(5000, "a", 1)]),
    "digits": (timed("20240313100000"), 2, {"time_format": "%Y%m%d%H%M%S"}, ONE),
    "first key": (AGAIN, 6, {"duplicates": "first"}, ROWS),
    "last key": (AGAIN, 6, {"duplicates": "last"}, [ROWS[0], (T, "pump A", 7), ROWS[2]]),
    "text": ("Title\n\n" + LONG.replace(",3\n", ",n/a\n"), 6, {"text": "skip"}, ROWS[:2]),
    "nan": (LONG.replace("-0.25", "NaN"), 2, {"text": "skip"}, ROWS[1:]),
    "units in cells": (LONG.replace("-0.25", "61.9%"), 2, {"text": "skip"}, ROWS[1:]),
    "overflow": (LONG.replace("-0.25", "1e999"), 2, {"text": "skip"}, ROWS[1:]),
    "below a line break": (LONG + '1,"a\nb",\n\n1,c,Bad\n', 8, {"text": "skip"}, ROWS),
    "totals": (LONG + "Total,,1237.25\n", 5, {"text": "skip"}, ROWS),
    "no time": (LONG + ",pump A,4\n", 5, {"text": "skip"}, ROWS),
    "comments": ("time,a,shift\n1710324000,1,late\n", 2, {"ignore": "Shift"}, ONE),
    "other names": ("when,what,level\n1710324000,a,1\n", 2, {"sensor_column": "what"}, ONE),
    "numbered sensors": (
        "time,node,value\n1710324000,7,1\n",
        1,
        {"sensor_column": "node"},
        [(T, "7", 1)],
    ),
    "several values": (
        "time,sensor,x,y\n1710324000,a,1,2\n",
        1,
        {"value_column": ["x", "y"]},
        [(T, "a/x", 1), (T, "a/y", 2)],
    ),
    "comma": ("time\ta\n1710324000\t1,234\n", 2, {"decimal": "comma"}, [(T, "a", 1.234)]),
    "point": ("time;a\n1710324000;1.234\n", 2, {"decimal": "comma"}, [(T, "a", 1234)]),
    "spaces": ("time a\n1710324000 1\n", 1, {"delimiter": "space"}, ONE),
}


@pytest.mark.parametrize(("content", "line", "options", "rows"), QUESTIONS.values(), ids=QUESTIONS)
def test_a_question_names_the_line_and_the_option(read, content, line, options, rows):
    with pytest.raises(TsbedError, match=rf"data\.csv:{line}: .*'{next(iter(options))}"):
        read(content)
    assert read(content, **options) == rows


FAULTS = {
    "empty": ("", ":1: found no header"),
    "no header": (BODY, ":1: found no header"),
    "no rows": (HEADER, ":1: found no readings"),
    "no values": (HEADER + "1710324000,a,\n", ":1: found no readings"),
    "open quote": (LONG.replace(",pump", ',"pump', 1), ":3: a quote"),
    "open quote in a long file": (LONG + '1,"a,1\n' + BODY * 30_000, ":5: a quote"),
    "faulty first row": (HEADER + "2024-02-30,a,true\n" + BODY, ":2: '2024-02-30' is not a time"),
    "no first time": ("time,a\nsoon,1\n2024-03-13,2\n", ":2: 'soon' is not a time"),
    "readings are no header": ("when,a\nsoon,1\n2024-03-13,2\n", ":1: found no header"),
    "text after a quote": (LONG.replace(",pump", ',"pump"', 1), ":3: a quote"),
    "unquoted comma": ("Title\n" + LONG.replace("1234.5", "1234,5"), ":4: this row has more"),
    "unquoted comma at once": (LONG.replace("0.25", "0,25"), ":2: this row has more"),
    "two marks": (GERMAN + "2024-03-14;b;1.5\n", ":5: '1.5' in column 'value' is not"),
    "two orders": (timed("13/03/2024", "03/14/2024"), ":3: '03/14/2024' is not a time with the"),
    "two units": (timed("1710324000000", "1710324001"), ":3: '1710324001' is a time in which"),
    "no such day": (timed("2024-02-28", "2024-02-30"), ":3: '2024-02-30' is not a time"),
    "no such first day": (timed("2024-02-30"), ":2: '2024-02-30' is not a time"),
    "named zone": (timed("2024-03-13 10:00 CST"), ":2: '2024-03-13 10:00 CST' is not a time"),
    "too early": (timed("1969-12-31"), ":2: '1969-12-31' is not between"),
    "too late": (timed("2200-01-01"), ":2: '2200-01-01' is not between"),
    "no sensor": (LONG.replace("Kühler", " "), ":2: this value has no sensor"),
    "column twice": ("time,a,a\n1710324000,1,2\n", ":1: the column 'a' is there twice"),
    "workbook": (b"PK\x03\x04rest", ": this is a workbook"),
    "other encoding": (b"time,\x81\x8f\n", ": this is not UTF-8 or Windows-1252 text"),
    "short gzip": (SAME["gzip"][:-12], ": its gzip data is damaged"),
    "short parquet": (b"PAR1" + bytes(20), ": cannot convert it"),
}


@pytest.mark.parametrize(("content", "message"), FAULTS.values(), ids=FAULTS)
def test_faults(convert, content, message):
    with pytest.raises(TsbedError, match=re.escape(f"data.csv{message}")):
        convert(content)


def test_options_name_what_cannot_be_found(read):
    content = "x;y;z\nt;Цех;n;v\n5;a;b;1\n".encode("cp1251")
    options = {"encoding": "cp1251", "header_line": 2, "epoch": "us", "time_column": "T"}
    assert read(content, sensor_column=["цех", "n"], **options) == [(5, "a/b", 1)]
    with pytest.raises(TsbedError, match=r":1: 'value_column' names 'valeu'.* mean 'value'"):
        read(LONG, value_column="valeu")
    assert read("time,channel\n1710324000,1\n", form="wide") == [(T, "channel", 1)]


def test_local_times(read, monkeypatch):
    rows = read(timed("2024-03-13 11:00", "2024-04-13 12:00"), timezone="europe/berlin")
    assert [row[0] for row in rows] == [T, T + 31 * 86_400 * S]
    with pytest.raises(TsbedError, match=r":2: .* the clocks skipped it"):
        read(timed("2024-03-31 02:30"), timezone="Europe/Berlin")
    monkeypatch.setenv("TZ", "America/New_York")
    assert read(timed("2024-03-13 10:00")) == ONE


def test_values_are_exact(read):
    cells = ["-0.0", "0.1", "1.7976931348623157e308", "5e-324", "TRUE", "+.5", "1.234"]
    rows = read("time,a\n" + "".join(f"{T + i},{cell}\n" for i, cell in enumerate(cells)))
    assert [row[2] for row in rows] == [0, 0.1, 1.7976931348623157e308, 5e-324, 1, 0.5, 1.234]
    assert math.copysign(1, rows[0][2]) == 1
    assert read(f"time;a\n{T};1,234\n") == [(T, "a", 1.234)]


def test_names_are_sorted(convert, read):
    assert convert(f"time,b,a10,a9,Z,unused\n{T},1,2,3,4,\n").names == ["a10", "a9", "b", "Z"]
    printed = "ts_us,sensor_id,value\n0,10,1\n0,9,2\n"
    assert read(printed) == [(0, "9", 2), (0, "10", 1)]


PARQUET = {
    "long": """SELECT make_timestamp(t) AS time, s AS tag, v::DECIMAL(9, 3) AS value FROM given""",
    "zoned": """SELECT make_timestamp(t)::TIMESTAMPTZ AS ts, s AS sensor, v AS value FROM given""",
    "nanoseconds": """SELECT make_timestamp_ns(t * 1000 + 7) AS "it's", s AS name, v AS value
                      FROM given""",
    "wide": """SELECT t // 1000 AS time, max(v) FILTER (s = 'pump A')::FLOAT AS "pump A",
               coalesce(max(v) FILTER (s = 'Kühler'), 'nan') AS Kühler FROM given GROUP BY t""",
}


def parquet(tmp_path, query):
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        db.execute("SET TimeZone = 'UTC'; CREATE TABLE given (t BIGINT, s TEXT, v DOUBLE)")
        db.executemany("INSERT INTO given VALUES (?, ?, ?)", ROWS)
        db.sql(query).write_parquet(str(tmp_path / "made.parquet"))
    return (tmp_path / "made.parquet").read_bytes()


@pytest.mark.parametrize("query", PARQUET.values(), ids=PARQUET)
def test_parquet(read, tmp_path, query):
    assert read(parquet(tmp_path, query)) == ROWS


def test_parquet_faults_name_the_row(read, tmp_path):
    with pytest.raises(TsbedError, match=r"data\.csv: row 3: .* the first is on row 2\."):
        read(parquet(tmp_path, f"SELECT {T} AS time, s AS sensor, v AS value FROM given"))
