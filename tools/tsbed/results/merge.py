"""Merges what several hosts measured of one point into what one tsbench would have left.

Times are put on the first client's clock. No latency is touched here: the percentiles come later,
from all the samples of the merged ops.csv.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsbed.results import files, operations, point
from tsbed.units import US_PER_S

ANSWERS = "answers.jsonl"

Rules = Mapping[str, Callable[[Iterable[Any]], Any]]
_OF_A_GROUP: Rules = {
    **dict.fromkeys(["succeeded", "errors", "client_cpu_s", "bytes_sent", "bytes_received"], sum),
    "client_memory_bytes": sum,
    "writes": any,
    "client_share": max,
    "client_bound": any,
    "rate_met": all,
}
_OF_A_POINT: Rules = {"peak_memory_kb": sum, "answers_seconds": max}


@dataclass(frozen=True)
class Part:
    """One host's share of a point's only group. Its clock is ahead of the first's by the offset."""

    host: str
    group: Mapping[str, Any]
    result: point.Result
    folder: Path
    clock_offset_us: int = 0
    clock_error_us: int = 0
    cancelled: bool = False  # because another host had failed


def _whole_lines(path: Path) -> Iterator[str]:
    if path.exists():
        with path.open(encoding="utf-8") as file:
            yield from (line for line in file if line.endswith("\n"))


def _operations(parts: Sequence[Part]) -> Iterator[str]:
    at = -1
    for part in parts:
        lines = _whole_lines(part.folder / operations.NAME)
        header = next(lines, None)
        if header and at < 0:
            at = header.split(",").index("start_us")
            yield header
        for line in lines:
            cells = line.split(",")
            cells[at] = str(int(cells[at]) - part.clock_offset_us)
            yield ",".join(cells)


def logs(parts: Sequence[Part], folder: Path) -> None:
    """Write the hosts' operations and answers into a new folder."""
    shutil.rmtree(folder, ignore_errors=True)
    files.make_folder(folder)
    answers = (line for part in parts for line in _whole_lines(part.folder / ANSWERS))
    for name, lines in [(operations.NAME, _operations(parts)), (ANSWERS, answers)]:
        if first := next(lines, None):
            with (folder / name).open("w", encoding="utf-8") as file:
                file.write(first)
                file.writelines(lines)


def _combined(reports: Sequence[Mapping[str, Any]], rules: Rules) -> dict[str, Any]:
    found = {key: [r[key] for r in reports if r.get(key) is not None] for key in rules}
    return {key: rules[key](values) for key, values in found.items() if values}


def _host(part: Part) -> dict[str, Any]:
    facts = {key: part.group[key] for key in ("first_client", "local_clients")} | {
        "clock_offset_us": part.clock_offset_us,
        "clock_error_us": part.clock_error_us,
        "status": "cancelled" if part.cancelled else part.result["status"],
    }
    if "groups" not in part.result:
        return facts
    [report] = part.result["groups"]
    return {
        **facts,
        **report,
        "start_us": part.result["start_us"] - part.clock_offset_us,
        "end_us": report["end_us"] - part.clock_offset_us,
    }


def _window(hosts: Sequence[Mapping[str, Any]]) -> point.Result:
    """Time the point from the first start to the last reply, so a late host never flatters it."""
    starts = [host["start_us"] for host in hosts]
    end_us = max(host["end_us"] for host in hosts)
    group = {"end_us": end_us, "seconds": (end_us - min(starts)) / US_PER_S}
    return {
        "start_us": min(starts),
        "start_spread_us": max(starts) - min(starts),
        "groups": [_combined(hosts, _OF_A_GROUP) | group],
    }


def _verdict(parts: Sequence[Part], check: point.Result | None) -> point.Result:
    verdicts = [
        {"status": part.result["status"], "message": f"{part.host}: {part.result['message']}"}
        for part in parts
        if not part.cancelled and part.result["status"] != "verified"
    ]
    if check and "digest" in check:
        # Writers leave their rows unchecked, for this one check of all.
        verdicts = [verdict for verdict in verdicts if verdict["status"] != "unchecked"]
    if check:
        verdicts.append({key: check[key] for key in ("status", "message")})
    return max(
        verdicts,
        key=lambda verdict: point.STATUSES.index(verdict["status"]),
        default={"status": "verified", "message": ""},
    )


def results(
    parts: Sequence[Part], reset: point.Result | None, check: point.Result | None
) -> point.Result:
    """Return the point's result, from the reset before it, its parts, and the check after it."""
    hosts = {part.host: _host(part) for part in parts}
    result = (reset or {}) | (check or {}) | _combined([part.result for part in parts], _OF_A_POINT)
    if all("start_us" in host for host in hosts.values()):
        result |= _window(list(hosts.values()))
    return result | _verdict(parts, check) | {"hosts": hosts}
