"""Cuts the meter's samples of the server's processes to each point's timed windows."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tsbed.results import files
from tsbed.units import US_PER_S

# Samples further apart than this do not enclose a window closely enough to describe it.
LONGEST_GAP_US = 2 * US_PER_S


class Sample(NamedTuple):
    """A line of the meter's log."""

    time_us: int
    pid: int
    cpu_s: float
    memory_bytes: int


@dataclass
class _Window:
    point: str
    start_us: int
    end_us: int
    before: Sample | None = None
    after: Sample | None = None
    memory_bytes: int = 0


def _samples(path: Path) -> Iterator[Sample]:
    with path.open(newline="") as file:
        next(file, None)
        for time_us, pid, cpu_s, memory in csv.reader(line for line in file if line[-1] == "\n"):
            yield Sample(int(time_us), int(pid), float(cpu_s), int(memory))


def _enclose(windows: list[_Window], samples: Iterator[Sample]) -> None:
    """Find the last sample before each window, the first after it, and the peak between."""
    first = 0
    for earlier, later in pairwise(samples):
        for index in range(first, len(windows)):
            window = windows[index]
            if window.start_us >= later.time_us:
                break
            if earlier.time_us <= window.start_us:
                window.before = earlier
            window.memory_bytes = max(window.memory_bytes, later.memory_bytes)
            if later.time_us >= window.end_us:
                window.after = later
                first = index + 1


def _cpu_seconds(window: _Window) -> float | None:
    before, after = window.before, window.after
    if not before or not after or before.pid != after.pid:
        return None
    if max(window.start_us - before.time_us, after.time_us - window.end_us) > LONGEST_GAP_US:
        return None
    return max(0.0, after.cpu_s - before.cpu_s)


def per_point(
    meter: Path, windows: Mapping[str, Sequence[Sequence[int]]], shift_us: int
) -> dict[str, dict[str, float]]:
    """Return the server's CPU time and peak memory for each point that the samples cover.

    `windows` are in the client's clock, and `shift_us` turns that into the server's.
    """
    spans = [
        _Window(point, start + shift_us, end + shift_us)
        for point, pairs in windows.items()
        for start, end in pairs
    ]
    _enclose(sorted(spans, key=lambda span: span.start_us), _samples(meter))
    counters: dict[str, dict[str, float]] = {}
    uncovered = set()
    for span in spans:
        seconds = _cpu_seconds(span)
        if seconds is None:
            uncovered.add(span.point)
            continue
        total = counters.setdefault(span.point, {"server_cpu_s": 0, "server_memory_bytes": 0})
        total["server_cpu_s"] += seconds
        total["server_memory_bytes"] = max(total["server_memory_bytes"], span.memory_bytes)
    return {point: total for point, total in counters.items() if point not in uncovered}


def thin(meter: Path, output: Path) -> None:
    """Keep one sample a second, for charts."""
    lines = [",".join(Sample._fields)]
    second = None
    for sample in _samples(meter):
        if sample.time_us // US_PER_S != second:
            second = sample.time_us // US_PER_S
            lines.append(",".join(map(str, sample)))
    files.write_text(output, "\n".join(lines) + "\n")
