"""What kept a point from going faster, and the figures that say so."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from tsbed import units
from tsbed.analysis import metrics
from tsbed.analysis.runs import Cell
from tsbed.analysis.usage import Usage

Resource = Literal["server CPU", "disk", "memory", "network", "the client", "unknown"]

FEWEST_SAMPLES = 5
SATURATED_PCT = 85
WAITING_PCT = 30
LEAST_AVAILABLE_PCT = 5
SWAPPING_BYTES_S = 1e6


@dataclass(frozen=True)
class Limit:
    """A verdict. `samples` are the Glances samples of each repeat."""

    resource: Resource
    reason: str
    samples: list[int]
    figures: dict[str, float]


def _figures(cell: Cell, usages: Sequence[Usage]) -> dict[str, float]:
    names = dict.fromkeys(name for usage in usages for name in usage.means)
    figures = {name: fmean(u.means[name] for u in usages if name in u.means) for name in names}
    if cores := metrics.SERVER_CORES.samples(cell):
        figures["server_cores"] = fmean(cores.values())
    if shares := cell.values("client_share"):
        figures["client_share_pct"] = 100 * fmean(shares)
    return figures


def _memory_client_and_network(
    cell: Cell, figures: Mapping[str, float]
) -> Iterator[tuple[Resource, str]]:
    if (swapping := figures.get("swapping_bytes_s", 0)) >= SWAPPING_BYTES_S:
        yield "memory", f"the host swapped {units.format_count(swapping, 'B')}/s"
    if (available := figures.get("available_pct", 100)) < LEAST_AVAILABLE_PCT:
        yield "memory", f"{available:.1f}% of memory was available"
    if any(cell.values("client_bound")):
        yield "the client", "tsbench found itself busy, not waiting for the server"
    if (busy := figures.get("client_cpu_pct", 0)) >= SATURATED_PCT:
        yield "the client", f"its host's CPU was {busy:.0f}% busy"
    link = max(figures.get("link_pct", 0), figures.get("client_link_pct", 0))
    if link >= SATURATED_PCT and not cell.target.run.fact("one_machine"):
        yield "network", f"a link ran at {link:.0f}% of its speed"


def _cpu_and_disk(cell: Cell, figures: Mapping[str, float]) -> Iterator[tuple[Resource, str]]:
    host_cpus = cell.target.run.host("server").get("cpus") or 1
    cpus = len(cell.target.fact("cpus") or []) or host_cpus
    # Fewer connections than CPUs can keep only so many of them busy, or waiting.
    usable = min(cpus, cell.rows[0]["clients"] or cpus)
    busy, cores = figures.get("cpu_pct", 0), figures.get("server_cores")
    if busy >= SATURATED_PCT:
        if cores is not None and cores < cpus / 2:
            yield "unknown", f"the CPU was {busy:.0f}% busy, but mostly with other processes"
        yield "server CPU", f"the CPU was {busy:.0f}% busy"
    if (waiting := figures.get("iowait_pct", 0) * host_cpus / usable) >= WAITING_PCT:
        yield "disk", f"I/O wait took {min(waiting, 100):.0f}% of the CPUs that it could use"
    if cores and 100 * cores / usable >= SATURATED_PCT:
        yield "server CPU", f"the server kept {cores:.1f} cores busy, with {usable} open to it"


def judge(cell: Cell, usages: Sequence[Usage]) -> Limit:
    """Name the first resource that was used up, going by the repeats with enough samples."""
    samples = [usage.samples for usage in usages]
    enough = [usage for usage in usages if usage.samples >= FEWEST_SAMPLES]
    figures = _figures(cell, enough or usages)
    if not enough:
        return Limit("unknown", f"under {FEWEST_SAMPLES} samples", samples, figures)
    if (held := cell.values("rate_met")) and all(held):
        return Limit("unknown", "it held its fixed rate", samples, figures)
    signs = [*_memory_client_and_network(cell, figures), *_cpu_and_disk(cell, figures)]
    if not signs:
        return Limit("unknown", "no resource was used up", samples, figures)
    return Limit(*signs[0], samples, figures)
