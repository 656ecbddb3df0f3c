"""summary.csv: rebuilt from the points' folders, and read by everything that reports."""

import csv
import io
from collections.abc import Callable, Collection
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

from tsbed import units
from tsbed.errors import TsbedError
from tsbed.results import files, manifest, point
from tsbed.schedule import Key

NAME = "summary.csv"
TURN = "turn.json"
KEY = ("workload", "db", "step", "point", "repeat")


def _whole(text: str) -> int:
    return int(text) if text.isdigit() else int(float(text))


COLUMNS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(["workload", "db", "step", "point"], str),
    "repeat": _whole,
    "operation": str,
    **dict.fromkeys(["clients", "batch_size", "sensors", "rows"], _whole),
    **dict.fromkeys(["seconds", "rows_per_s"], float),
    **{
        f"latency_{name}_ms": float
        for name in ("min", "mean", "p50", "p95", "p99", "max", "stddev")
    },
    "errors": _whole,
    "status": str,
    "operations": _whole,
    "cache": str,
    "rate": float,
    "rate_met": units.parse_flag,
    **{f"service_{name}_ms": float for name in ("p50", "p95", "p99")},
    **dict.fromkeys(["settle_seconds", "check_seconds"], float),
    **dict.fromkeys(["table_rows", "size_bytes"], _whole),
    "server_cpu_s": float,
    "server_memory_bytes": _whole,
    **dict.fromkeys(["client_cpu_s", "client_share"], float),
    "client_bound": units.parse_flag,
    **dict.fromkeys(["bytes_sent", "bytes_received"], _whole),
    **dict.fromkeys(["message", "folder"], str),
    **dict.fromkeys(
        ["rows_lost", "growth_bytes", "client_memory_bytes", "server_io_bytes"], _whole
    ),
    **dict.fromkeys(["capacity_rows_per_s", "capacity_failed_rows_per_s"], float),
}

Row = dict[str, Any]


def turn_of(folder: Path) -> Path:
    """Return the folder of the turn that a point's folder lies in."""
    return folder.parents[3]


def results(run: Path) -> dict[Key, tuple[Path, point.Result]]:
    """Return the folder and result of each point. Of a point that was run again, the latest."""
    found = [
        (path.parent, files.read_json(path))
        for path in run.glob(f"*/*/points/*/*/*/{point.RESULT}")
    ]
    found.sort(key=lambda pair: pair[1]["finished_us"])
    return {tuple(result[name] for name in KEY): (folder, result) for folder, result in found}


def cell(value: object) -> str:
    """Write a value for CSV. Text that a spreadsheet would run as a formula gets a quote mark."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.12g}"
    text = str(value)
    return (
        f"'{text}" if isinstance(value, str) and text.lstrip().startswith(tuple("=+-@")) else text
    )


def rebuild(run: Path) -> None:
    """Write summary.csv anew, in the order of repeat, target and point."""
    described = manifest.read(run)
    found = results(run)
    turns = {turn_of(folder) for folder, _ in found.values()}
    counters = {turn: files.read_json(turn / TURN).get("counters", {}) for turn in turns}
    places = [
        (db, name, step, label)
        for db in described["variants"]
        for name, workload in described["workloads"].items()
        for step, label in workload["points"]
    ]
    order = {place: index for index, place in enumerate(places)}

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for key in sorted(found, key=lambda k: (k[4], order[k[1], k[0], k[2], k[3]])):
        folder, result = found[key]
        name = folder.relative_to(run).as_posix()
        common = dict(zip(KEY, key, strict=True), folder=name) | counters[turn_of(folder)].get(
            name, {}
        )
        for row in result["summary"]:
            writer.writerow(cell((common | row).get(column)) for column in COLUMNS)
    files.write_text(run / NAME, text.getvalue())


def read(run: Path) -> list[Row]:
    """Read summary.csv into typed values. An empty or absent cell is None."""
    path = run / NAME
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            lines = list(csv.DictReader(file))
        if lines and (missing := [n for n in (*KEY, "operation", "status") if n not in lines[0]]):
            raise TsbedError(f"{path} is damaged: it has no column '{missing[0]}'.")
        return [
            {name: parse(line[name]) if line.get(name) else None for name, parse in COLUMNS.items()}
            for line in lines
        ]
    except OSError as error:
        raise TsbedError(f"{run} is not a run folder: {NAME}: {error.strerror}.") from None
    except (ValueError, OverflowError, csv.Error) as error:
        raise TsbedError(f"{path} is damaged: {error}") from None


def ranked(row: Row) -> bool:
    """Tell whether a row may be compared with others."""
    return row["status"] == "verified" and row["rate_met"] is not False and not row.get("rows_lost")


def headline(row: Row) -> float | None:
    """Return the figure that a row is judged by: capacity, rate, or a query's median latency."""
    figure: float | None = row.get("capacity_rows_per_s")
    if figure is None:
        figure = row["rows_per_s" if row["operation"] == "ingest" else "latency_p50_ms"]
    return figure


def centre(values: Collection[float]) -> float:
    """Return the geometric mean of some repeats, or the plain one where a zero rules that out."""
    return geometric_mean(values) if min(values) > 0 else fmean(values)
