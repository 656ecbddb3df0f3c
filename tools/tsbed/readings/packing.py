"""Writes the file that tsbench maps. tsbench/src/recording.c describes its arrays."""

import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np

from tsbed import units
from tsbed.readings.recording import Facts
from tsbed.readings.sheet import Database, chunks, one

_MAGIC = b"TSBEDRD1"
_HEADER = struct.Struct("<8s4q")
_STEPS_SAMPLED = 1_000_000


def _typical_step(db: Database, rows: int, ticks: int, span_us: int) -> int:
    """Return the median step between a sensor's readings, from an even sample of them."""
    steps = [np.empty(0, np.int64)]
    for chunk in chunks(db, "series", "sensor, time_us"):
        within_sensor = np.diff(chunk["time_us"])[np.diff(chunk["sensor"]) == 0]
        steps.append(within_sensor[:: rows // _STEPS_SAMPLED + 1].copy())
    if (sample := np.concatenate(steps)).size:
        return int(np.quantile(sample, 0.5, method="lower"))
    return span_us // (ticks - 1) if ticks > 1 else units.US_PER_S


def _write_column(db: Database, out: BinaryIO, table: str, column: str, kind: str) -> None:
    out.writelines(chunk[column].astype(kind).tobytes() for chunk in chunks(db, table, column))


def _write_offsets(db: Database, out: BinaryIO, table: str) -> None:
    """Write where each group of rows starts, and where the last one ends."""
    total = 0
    out.write(bytes(8))
    for chunk in chunks(db, table, "size"):
        ends = total + np.cumsum(chunk["size"])
        out.write(ends.astype("<i8").tobytes())
        total = int(ends[-1])


def pack(db: Database, path: Path, names: list[str], notes: list[str]) -> Facts:
    """Write `series(sensor, time_us, value)`, which is sorted and has no key twice."""
    db.execute(
        """CREATE TABLE ordered AS SELECT sensor, value FROM series ORDER BY time_us, sensor;
           CREATE TABLE ticks AS SELECT time_us, count(*) AS size FROM series GROUP BY 1 ORDER BY 1;
           CREATE TABLE lengths AS SELECT count(*) AS size FROM series GROUP BY sensor
               ORDER BY sensor"""
    )
    ticks, start_us, last_us = one(db, "SELECT count(*), min(time_us), max(time_us) FROM ticks")
    rows, low, high = one(db, "SELECT count(*), min(value), max(value) FROM series")
    interval_us = _typical_step(db, rows, ticks, last_us - start_us)
    facts = Facts(rows, ticks, start_us, last_us, interval_us, low, high, names, notes)
    with path.open("wb") as out:
        out.write(_HEADER.pack(_MAGIC, rows, facts.sensors, ticks, facts.period_us))
        _write_column(db, out, "ticks", "time_us", "<i8")
        _write_offsets(db, out, "ticks")
        _write_offsets(db, out, "lengths")
        _write_column(db, out, "series", "time_us", "<i8")
        _write_column(db, out, "series", "value", "<f8")
        _write_column(db, out, "ordered", "value", "<f8")
        _write_column(db, out, "ordered", "sensor", "<u4")
    return facts
