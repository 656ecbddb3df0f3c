"""What kept a point from going faster, and the figures that say so."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from tsbed import units
from tsbed.analysis import metrics, usage
from tsbed.analysis.runs import Cell
from tsbed.analysis.usage import Host, Usage

Resource = Literal["server CPU", "disk", "memory", "network", "the client", "unknown"]

FEWEST_SAMPLES = 5
SATURATED_PCT = 85
WAITING_PCT = 30
LEAST_AVAILABLE_PCT = 5
SWAPPING_BYTES_S = 1e6

Figures = dict[str, float]
Sign = tuple[Resource, str]


@dataclass(frozen=True)
class Limit:
    """A verdict. `samples` are those of Glances in each repeat; `figures` cover all hosts."""

    resource: Resource
    reason: str
    samples: list[int]
    figures: dict[str, float]


def _by_host(repeats: Sequence[Mapping[str, Host]]) -> dict[str, Figures]:
    """Return each host's means over the repeats."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, host in (pair for hosts in repeats for pair in hosts.items()):
        for figure, value in host.means.items():
            values[name][figure].append(value)
    return {name: {figure: fmean(v) for figure, v in own.items()} for name, own in values.items()}


def _memory(figures: Figures) -> Iterator[Sign]:
    if (swapping := figures.get("swapping_bytes_s", 0)) >= SWAPPING_BYTES_S:
        yield "memory", f"the host swapped {units.format_count(swapping, 'B')}/s"
    if (available := figures.get("available_pct", 100)) < LEAST_AVAILABLE_PCT:
        yield "memory", f"{available:.1f}% of memory was available"


def _client(figures: Figures) -> Iterator[Sign]:
    if (busy := figures.get("cpu_pct", 0)) >= SATURATED_PCT:
        yield "the client", f"its host's CPU was {busy:.0f}% busy"


def _network(figures: Figures) -> Iterator[Sign]:
    if (link := figures.get("link_pct", 0)) >= SATURATED_PCT:
        yield "network", f"a link ran at {link:.0f}% of its speed"


def _cpu_and_disk(cell: Cell, host: str, figures: Figures) -> Iterator[Sign]:
    host_cpus = cell.target.run.fact("hosts", host, "cpus") or 1
    cpus = len(cell.target.fact("cpus") or []) or host_cpus
    # Fewer connections than CPUs can keep only so many of them busy, or waiting.
    usable = min(cpus, cell.rows[0]["clients"] or cpus)
    busy, cores = figures.get("cpu_pct", 0), figures.get("own_cores")
    if busy >= SATURATED_PCT:
        if cores is not None and cores < cpus / 2:
            yield "unknown", f"the CPU was {busy:.0f}% busy, but mostly with other processes"
        else:
            yield "server CPU", f"the CPU was {busy:.0f}% busy"
    elif (waiting := figures.get("iowait_pct", 0) * host_cpus / usable) >= WAITING_PCT:
        yield "disk", f"I/O wait took {min(waiting, 100):.0f}% of the CPUs that it could use"
    elif cores and 100 * cores / usable >= SATURATED_PCT:
        yield "server CPU", f"the server kept {cores:.1f} cores busy, with {usable} open to it"


def _signs(cell: Cell, servers: dict[str, Figures], clients: dict[str, Figures]) -> Iterator[Sign]:
    """Yield what was used up, the surest cause first. One host at its limit holds up all."""

    def on(host: str, signs: Iterator[Sign]) -> Iterator[Sign]:
        named = len(servers) > 1 or len(clients) > 1
        return ((resource, f"{host}: " * named + reason) for resource, reason in signs)

    for host, figures in servers.items():
        yield from on(host, _memory(figures))
    if any(cell.values("client_bound")):
        yield "the client", "tsbench found itself busy, not waiting for the server"
    for host, figures in clients.items():
        yield from on(host, _client(figures))
    if not cell.target.run.fact("one_machine"):
        for host, figures in (servers | clients).items():
            yield from on(host, _network(figures))
    own = [sign for host, f in servers.items() for sign in on(host, _cpu_and_disk(cell, host, f))]
    yield from sorted(own, key=lambda sign: sign[0] == "unknown")


def judge(cell: Cell, usages: Sequence[Usage]) -> Limit:
    """Name the first resource that was used up, going by the repeats with enough samples."""
    samples = [each.samples for each in usages]
    enough = [each for each in usages if each.samples >= FEWEST_SAMPLES]
    servers = _by_host([each.servers for each in enough or usages])
    clients = _by_host([each.clients for each in enough or usages])
    figures = usage.combined(list(servers.values()))
    others = usage.combined(list(clients.values()))
    figures |= {f"client_{n}": others[n] for n in ("cpu_pct", "link_pct") if n in others}
    if shares := cell.values("client_share"):
        figures["client_share_pct"] = 100 * fmean(shares)
    if cores := metrics.SERVER_CORES.samples(cell):
        figures["server_cores"] = fmean(cores.values())
        if len(servers) == 1:  # the summary's is exact, but is that of all servers together
            next(iter(servers.values()))["own_cores"] = figures["server_cores"]
    if not enough:
        return Limit("unknown", f"under {FEWEST_SAMPLES} samples", samples, figures)
    if (held := cell.values("rate_met")) and all(held):
        return Limit("unknown", "it held its fixed rate", samples, figures)
    unknown: Sign = "unknown", "no resource was used up"
    return Limit(*next(_signs(cell, servers, clients), unknown), samples, figures)
