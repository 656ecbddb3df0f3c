"""The hardware's own limits, from the reports of fio and iperf3."""

import json
from typing import Any


def _disk(report: str) -> dict[str, float]:
    # fio may print notes ahead of its report.
    jobs = {job["jobname"]: job for job in json.loads(report[report.index("{") :])["jobs"]}
    return {
        "write_bytes_per_s": jobs["write"]["write"]["bw_bytes"],
        "read_bytes_per_s": jobs["read"]["read"]["bw_bytes"],
        "random_reads_per_s": round(jobs["random-read"]["read"]["iops"]),
        "synced_writes_per_s": round(jobs["synced-write"]["write"]["iops"]),
    }


def summarise(reports: dict[str, str | None]) -> dict[str, Any]:
    """Return the manifest's `baselines`. A tool that did not run has no entry."""
    found: dict[str, Any] = {}
    if reports["fio"]:
        found["disk"] = _disk(reports["fio"])
    if reports["iperf3"]:
        bits = json.loads(reports["iperf3"])["end"]["sum_received"]["bits_per_second"]
        found["network"] = {"bytes_per_s": round(bits / 8)}
    return found
