"""Cuts the meter's samples of the server's processes to each point's timed windows."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tsbed.results import files
from tsbed.units import US_PER_S

# Samples further apart than this do not enclose a window closely enough to describe it.
LONGEST_GAP_US = 2 * US_PER_S
MEMORY = "server_memory_bytes"

Counters = dict[str, float]


class Sample(NamedTuple):
    """A line of the meter's log."""

    time_us: int
    pid: int
    cpu_s: float
    memory_bytes: int
    io_bytes: int | None = None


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
        whole = (line for line in file if line[-1] == "\n")
        for time_us, pid, cpu_s, memory, *rest in csv.reader(whole):
            io_bytes = int(rest[0]) if rest and rest[0] else None
            yield Sample(int(time_us), int(pid), float(cpu_s), int(memory), io_bytes)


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


def _counters(window: _Window) -> Counters:
    """Return what the samples tell of a window, which may be nothing."""
    before, after = window.before, window.after
    if not before or not after or before.pid != after.pid:
        return {}
    if max(window.start_us - before.time_us, after.time_us - window.end_us) > LONGEST_GAP_US:
        return {}
    found = {"server_cpu_s": max(0.0, after.cpu_s - before.cpu_s), MEMORY: window.memory_bytes}
    if before.io_bytes is not None and after.io_bytes is not None:
        found["server_io_bytes"] = max(0, after.io_bytes - before.io_bytes)
    return found


def _total(parts: Sequence[Counters], memory: Callable[[list[float]], float]) -> Counters:
    """Add up the counters that every part has."""
    return {
        name: (memory if name == MEMORY else sum)([part[name] for part in parts])
        for name in parts[0]
        if all(name in part for part in parts)
    }


def per_point(
    meter: Path, windows: Mapping[str, Sequence[Sequence[int]]], shift_us: int
) -> dict[str, Counters]:
    """Return the server's CPU time, peak memory and disk traffic for each point that is covered.

    `windows` are in the client's clock, and `shift_us` turns that into the server's.
    """
    spans = [
        _Window(point, start + shift_us, end + shift_us)
        for point, pairs in windows.items()
        for start, end in pairs
    ]
    _enclose(sorted(spans, key=lambda span: span.start_us), _samples(meter))
    parts: dict[str, list[Counters]] = {}
    for span in spans:
        parts.setdefault(span.point, []).append(_counters(span))
    return {point: total for point, found in parts.items() if (total := _total(found, max))}


def of_all(servers: Sequence[Mapping[str, Counters]]) -> dict[str, Counters]:
    """Add up several servers' counters, for the points that all of them cover."""
    return {
        point: total
        for point in servers[0]
        if (total := _total([server.get(point, {}) for server in servers], sum))
    }


def thin(meter: Path, output: Path) -> None:
    """Keep one sample a second, for charts."""
    lines = [",".join(Sample._fields)]
    second = None
    for sample in _samples(meter):
        if sample.time_us // US_PER_S != second:
            second = sample.time_us // US_PER_S
            lines.append(",".join("" if cell is None else str(cell) for cell in sample))
    files.write_text(output, "\n".join(lines) + "\n")
