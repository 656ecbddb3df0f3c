"""What the hosts were doing during each point: their logs, cut to its timed windows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
class Host:
    """One host during one repeat of a point. A trace is seconds since its start, and values."""

    samples: int
    means: dict[str, float]
    peaks: dict[str, float]
    traces: dict[str, tuple[Array, Array]]


def _together(name: str, values: Sequence[float]) -> float:
    if not name.endswith("_pct"):
        return sum(values)
    return min(values) if name == "available_pct" else max(values)


def combined(parts: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """Return the figures of several hosts as one: amounts added, and the worst of each share."""
    names = dict.fromkeys(name for part in parts for name in part)
    return {n: _together(n, [part[n] for part in parts if n in part]) for n in names}


@dataclass(frozen=True)
class Usage:
    """One repeat of one point, by host. `clients` are those that ran no server."""

    servers: dict[str, Host] = field(default_factory=dict)
    clients: dict[str, Host] = field(default_factory=dict)

    @property
    def samples(self) -> int:
        """The Glances samples of the server that has fewest."""
        return min((host.samples for host in self.servers.values()), default=0)

    @property
    def means(self) -> dict[str, float]:
        """The means of the servers together."""
        return combined([host.means for host in self.servers.values()])

    @property
    def traces(self) -> dict[str, tuple[Array, Array]]:
        """The traces of the first server."""
        return next((host.traces for host in self.servers.values()), {})

    @property
    def peaks(self) -> dict[str, float]:
        """The peaks of the servers together."""
        return combined([host.peaks for host in self.servers.values()])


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


def _own(path: Path, ahead_s: float) -> list[_Log]:
    """Return the memory of the server's processes, and their CPU from one sample to the next."""
    read = logs.table(path, dict.fromkeys(["time_us", "pid", "cpu_s", "memory_bytes"], float))
    time = read["time_us"] / US_PER_S - ahead_s
    spans = np.diff(time)
    # The log keeps each second's first sample, so two may lie too close to give a rate.
    sound = (np.diff(read["pid"]) == 0) & (spans >= PERIOD_S / 2)
    cores = np.diff(read["cpu_s"]).clip(0) / np.where(sound, spans, np.nan)
    return [
        _Log(time, {"own_memory_bytes": read["memory_bytes"]}),
        _Log(time[1:] - spans / 2, {"own_cores": cores}, PERIOD_S),
    ]


def _turn_logs(run: Run, turn: Path) -> tuple[dict[str, list[_Log]], dict[str, list[_Log]]]:
    """Return the logs of each server's host, Glances' first, and of each other client's host."""
    record = logs.record(turn / summary.TURN)
    server, client = dig(record, "server"), dig(record, "client")

    def read(host: str, *, serves: bool) -> list[_Log]:
        offsets = [dig(record, "hosts", name, "clock_offset_us") for name in (host, client)]
        if host != client and None in offsets:
            return []  # without the offset, the samples could belong to another point
        ahead_s = (offsets[0] - offsets[1]) / US_PER_S if host != client else 0
        glances = _glances(turn / f"glances-{host}.csv", run.fact("hosts", host), ahead_s)
        return [glances, *(_own(turn / f"server-{host}.csv", ahead_s) if serves else [])]

    if not (server and client):
        return {}, {}
    servers = dig(record, "servers") or [server]
    clients = [host for host in dig(record, "clients") or [client] if host not in servers]
    return (
        {host: read(host, serves=True) for host in servers},
        {host: read(host, serves=False) for host in clients},
    )


def _thinned(values: Array) -> Array:
    if len(values) <= MOST_TRACE_POINTS:
        return values
    return np.array([part.mean() for part in np.array_split(values, MOST_TRACE_POINTS)])


def _host(host_logs: Sequence[_Log], windows: Sequence[Sequence[int]]) -> Host:
    cut = [log.inside(windows) for log in host_logs]
    means, peaks, traces = {}, {}, {}
    for log in cut:
        for name, values in log.series.items():
            known = ~np.isnan(values)
            if known.any():
                means[name], peaks[name] = float(values[known].mean()), float(values[known].max())
                if name in _TRACED:
                    elapsed = log.time[known] - windows[0][0] / US_PER_S
                    traces[name] = _thinned(elapsed), _thinned(values[known])
    return Host(len(cut[0].time) if cut else 0, means, peaks, traces)


def of_run(run: Run, mixes: Sequence[Cell] = ()) -> Mapping[Cell, list[Usage]]:
    """Return the usage of each cell and of some whole mixes, by repeat.

    One turn's logs are in memory at a time.
    """
    turns: dict[Path, set[Path]] = defaultdict(set)
    for folder in filter(None, (logs.folder_of(run, row) for row in run.rows)):
        turns[summary.turn_of(folder)].add(folder)
    found: dict[Path | None, Usage] = {}
    for turn, folders in turns.items():
        sides = _turn_logs(run, turn)
        for folder in folders:
            windows = logs.windows(folder)
            found[folder] = Usage(*({n: _host(h, windows) for n, h in s.items()} for s in sides))
    return {
        cell: [found.get(logs.folder_of(run, row), Usage()) for row in cell.rows]
        for cell in [*run.cells.values(), *mixes]
    }
