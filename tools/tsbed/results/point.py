"""Builds a point's folder from what tsbench left, and renames it into place when it is whole."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tsbed.results import files, operations
from tsbed.schedule import Job

RESULT = "result.json"
# From best to worst; a point has the worst status of its slices.
STATUSES = ["verified", "unchecked", "unsupported", "unverified", "wrong", "failed"]
PASSING = {"verified", "unchecked", "unsupported"}

Result = dict[str, Any]


def failure(message: str) -> Result:
    """Return what stands in for tsbench's result where there is none."""
    return {"status": "failed", "message": message}


def is_from_tsbench(result: Result) -> bool:
    """Tell a result that tsbench wrote from one that stands in for it."""
    return "peak_memory_kb" in result


def add_slice(pending: Path, fetched: Path | None, result: Result) -> None:
    """Add one run of tsbench, and the files fetched from it, to a point that is under way."""
    files.make_folder(pending)
    for name in (operations.NAME, "answers.jsonl"):
        if fetched and (fetched / name).exists():
            with (fetched / name).open("rb") as part, (pending / name).open("ab") as whole:
                if name == operations.NAME and whole.tell():
                    part.readline()
                shutil.copyfileobj(part, whole)
    earlier = files.read_json(pending / RESULT) if (pending / RESULT).exists() else []
    files.write_json(pending / RESULT, [*earlier, result])


def _group_columns(index: int, slices: list[Result]) -> dict[str, Any]:
    reports = [result["groups"][index] for result in slices if result.get("groups", [])[index:]]
    if not reports:
        return {}
    summed = ("seconds", "client_cpu_s", "bytes_sent", "bytes_received")
    columns = {name: sum(report[name] for report in reports) for name in summed}
    columns["client_bound"] = any(report["client_bound"] for report in reports)
    columns["client_share"] = max(report["client_share"] for report in reports)
    columns["client_memory_bytes"] = max(r.get("client_memory_bytes", 0) for r in reports) or None
    if "rate_met" in reports[0]:
        columns["rate_met"] = all(report["rate_met"] for report in reports)
    return columns


def _load_columns(job: Job, group: Result, result: Result) -> Result:
    columns = {name: result.get(name) for name in ("settle_seconds", "check_seconds", "size_bytes")}
    columns |= {"batch_size": group["write"]["batch_size"], "table_rows": job.spec["table"]["rows"]}
    if None not in (columns["size_bytes"], result.get("empty_bytes")):
        columns["growth_bytes"] = max(0, result["size_bytes"] - result["empty_bytes"])
    if "lossy" in job.spec and result["status"] == "verified":
        columns["rows_lost"] = result.get("rows_lost", 0)
        columns["table_rows"] = job.spec["table"]["rows"] - result.get("rows_lost", 0)
    if found := result.get("capacity"):
        columns |= {
            "rate": found["trials"][-1]["rate"] if found["trials"] else None,
            "table_rows": found["table_rows"],
            "capacity_rows_per_s": found["rows_per_s"],
            "capacity_failed_rows_per_s": found["failed_rows_per_s"],
        }
    return columns


def _summary_rows(job: Job, folder: Path, slices: list[Result], worst: Result) -> Iterator[Result]:
    tallies = operations.tally(folder / operations.NAME)
    for index, group in enumerate(job.spec["groups"]):
        common = {"clients": group["clients"], "rate": group.get("rate")}
        if "write" in group:
            names = ["ingest"]
            common |= _load_columns(job, group, slices[-1])
        else:
            names = [entry["name"] for entry in group["read"]["mix"]]
            common["cache"] = "cold" if job.cold else "warm"
        measured = _group_columns(index, slices)
        for name in names:
            row: Result = common | {"operation": name, "sensors": job.spec["dataset"]["sensors"]}
            row |= {"status": worst["status"], "message": worst["message"]}
            if row["status"] == "unsupported":
                yield row | operations.Tally().columns()
                continue
            row |= measured | tallies[name].columns()
            if row.get("growth_bytes") and row["rows"] < (row["table_rows"] or 0):
                # A warm-up's or a preload's rows are in the table, but not in `seconds`.
                row["growth_bytes"] = row["growth_bytes"] * row["rows"] // row["table_rows"]
            if row["status"] in PASSING and not row["operations"]:
                row |= failure("no operation was timed")
            if row["status"] == "failed":
                # Part of a load, or the queries before a failure, make no rate.
                row["errors"] = row["errors"] or 1
            elif row.get("seconds"):
                row["rows_per_s"] = row["rows"] / row["seconds"]
            yield row


def finish(job: Job, pending: Path, folder: Path) -> Result:
    """Summarise a point's slices, and move it to its place in the run folder."""
    slices: list[Result] = files.read_json(pending / RESULT)
    worst = max(slices, key=lambda result: STATUSES.index(result["status"]))
    result = {
        **{key: value for key, value in asdict(job).items() if key != "needs"},
        "status": worst["status"],
        "message": worst["message"],
        "finished_us": time.time_ns() // 1000,
        "windows": [
            [part["start_us"], max(group["end_us"] for group in part["groups"])]
            for part in slices
            if "groups" in part
        ],
        "summary": list(_summary_rows(job, pending, slices, worst)) if job.step else [],
        "slices": slices,
    }
    if not job.step:
        (pending / operations.NAME).unlink(missing_ok=True)  # a load for later points is untimed
    files.write_json(pending / RESULT, result)
    files.hand_to_user(*pending.iterdir())
    files.make_folder(folder.parent)
    pending.rename(folder)
    return result
