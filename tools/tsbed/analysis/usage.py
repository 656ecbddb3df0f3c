"""What the hosts were doing during each point: their logs, cut to its timed windows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from tsbed.analysis import logs
from tsbed.analysis.logs import Array
from tsbed.analysis.runs import Cell, Run, dig
from tsbed.results import summary
from tsbed.units import US_PER_S

# Glances stamps a line about 1 s after sampling, and cuts the stamp to the second. A sample
# describes the second before it was taken, so that second's middle lies about 1 s before the stamp.
STAMP_LAG_S = 1.0
PERIOD_S = 1.0
MOST_TRACE_POINTS = 200

_GLANCES = (
    *("cpu.idle", "cpu.iowait", "cpu.user"),
    *("mem.total", "mem.available", "mem.cached"),
    *("memswap.used", "memswap.sin", "memswap.sout"),
)
_TRACED = ("iowait_pct", "cache_bytes", "swap_bytes", "own_memory_bytes")


@dataclass(frozen=True)
class Usage:
    """One repeat of one point. A trace is seconds since its start, and values."""

    samples: int
    means: dict[str, float]
    traces: dict[str, tuple[Array, Array]]


@dataclass(frozen=True)
class _Log:
    """Series on the client's clock, in seconds. A sample covers `width` around its time."""

    time: Array
    series: dict[str, Array]
    width: float = 0

    def inside(self, windows: Sequence[Sequence[int]]) -> "_Log":
        keep = np.zeros(len(self.time), bool)
        for start, end in windows:
            first, last = start / US_PER_S + self.width / 2, end / US_PER_S - self.width / 2
            keep |= (self.time >= first) & (self.time <= last)
        return _Log(self.time[keep], {name: values[keep] for name, values in self.series.items()})


def _stamp(text: str) -> float:
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _glances(path: Path, host: object, ahead_s: float) -> _Log:
    disk = [
        f"diskio.{dig(host, 'storage', 'disk')}.{way}_bytes_rate_per_sec"
        for way in ("read", "write")
    ]
    links = {
        f"network.{name}.bytes_{way}_rate_per_sec": mbit * 1e6 / 8
        for name, mbit in (dig(host, "link_mbit") or {}).items()
        for way in ("sent", "recv")
        if mbit
    }
    columns: dict[str, logs.Parser] = dict.fromkeys([*_GLANCES, *disk, *links], float)
    read = logs.table(path, columns | {"timestamp": _stamp})
    unknown = np.full(len(read["timestamp"]), np.nan)
    total = np.where(read["mem.total"] > 0, read["mem.total"], np.nan)
    swapped = read["memswap.sin"] + read["memswap.sout"]
    series = {
        "cpu_pct": (100 - read["cpu.idle"] - np.nan_to_num(read["cpu.iowait"])).clip(0),
        "user_pct": read["cpu.user"],
        "iowait_pct": read["cpu.iowait"],
        "available_pct": 100 * read["mem.available"] / total,
        "cache_bytes": read["mem.cached"],
        "swap_bytes": read["memswap.used"],
        "swapping_bytes_s": np.diff(swapped, prepend=np.nan) / PERIOD_S,
        "disk_bytes_s": read[disk[0]] + read[disk[1]],
        "link_pct": np.fmax.reduce([unknown, *(100 * read[c] / top for c, top in links.items())]),
    }
    time = np.where(np.isnan(read["cpu.idle"]), np.nan, read["timestamp"])
    return _Log(time - STAMP_LAG_S - ahead_s, series, PERIOD_S)


def _turn_logs(run: Run, turn: Path) -> list[_Log]:
    """Return the logs of the server's host, of its processes, and of a separate client's host."""
    record = logs.record(turn / summary.TURN)
    server, client = dig(record, "server"), dig(record, "client")
    offsets = [dig(record, "hosts", host, "clock_offset_us") for host in (server, client)]
    if server != client and None in offsets:
        return []  # without the offset, the samples could belong to another point
    ahead_s = (offsets[0] - offsets[1]) / US_PER_S if server != client else 0
    own = logs.table(turn / f"server-{server}.csv", {"time_us": float, "memory_bytes": float})
    found = [
        _glances(turn / f"glances-{server}.csv", run.fact("hosts", server), ahead_s),
        _Log(own["time_us"] / US_PER_S - ahead_s, {"own_memory_bytes": own["memory_bytes"]}),
    ]
    if server != client:
        log = _glances(turn / f"glances-{client}.csv", run.fact("hosts", client), 0)
        series = {f"client_{name}": log.series[name] for name in ("cpu_pct", "link_pct")}
        found.append(_Log(log.time, series, log.width))
    return found


def _thinned(values: Array) -> Array:
    if len(values) <= MOST_TRACE_POINTS:
        return values
    return np.array([part.mean() for part in np.array_split(values, MOST_TRACE_POINTS)])


def _usage(turn_logs: Sequence[_Log], windows: Sequence[Sequence[int]]) -> Usage:
    cut = [log.inside(windows) for log in turn_logs]
    means, traces = {}, {}
    for log in cut:
        for name, values in log.series.items():
            known = ~np.isnan(values)
            if known.any():
                means[name] = float(values[known].mean())
                if name in _TRACED:
                    elapsed = log.time[known] - windows[0][0] / US_PER_S
                    traces[name] = _thinned(elapsed), _thinned(values[known])
    return Usage(len(cut[0].time) if cut else 0, means, traces)


def of_run(run: Run) -> Mapping[Cell, list[Usage]]:
    """Return the usage of each cell, by repeat. One turn's logs are in memory at a time."""
    turns: dict[Path, set[Path]] = defaultdict(set)
    for folder in filter(None, (logs.folder_of(run, row) for row in run.rows)):
        turns[summary.turn_of(folder)].add(folder)
    found: dict[Path | None, Usage] = {}
    for turn, folders in turns.items():
        turn_logs = _turn_logs(run, turn)
        found |= {folder: _usage(turn_logs, logs.windows(folder)) for folder in folders}
    return {
        cell: [found.get(logs.folder_of(run, row), Usage(0, {}, {})) for row in cell.rows]
        for cell in run.cells.values()
    }
