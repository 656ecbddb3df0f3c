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
    reports = [result["groups"][index] for result in slices if "groups" in result]
    if not reports:
        return {}
    summed = ("seconds", "client_cpu_s", "bytes_sent", "bytes_received")
    columns = {name: sum(report[name] for report in reports) for name in summed}
    columns["client_bound"] = any(report["client_bound"] for report in reports)
    columns["client_share"] = max(report["client_share"] for report in reports)
    if "rate_met" in reports[0]:
        columns["rate_met"] = all(report["rate_met"] for report in reports)
    return columns


def _summary_rows(job: Job, folder: Path, slices: list[Result], worst: Result) -> Iterator[Result]:
    tallies = operations.tally(folder / operations.NAME)
    for index, group in enumerate(job.spec["groups"]):
        common = {"clients": group["clients"], "rate": group.get("rate")}
        if "write" in group:
            names = ["ingest"]
            common["batch_size"] = group["write"]["batch_size"]
            for name in ("settle_seconds", "check_seconds", "size_bytes"):
                common[name] = slices[-1].get(name)
            common["table_rows"] = job.spec["table"]["rows"]
        else:
            names = [entry["name"] for entry in group["read"]["mix"]]
            common["cache"] = "cold" if job.cold else "warm"
        for name in names:
            row = common | _group_columns(index, slices) | tallies[name].columns()
            row |= {"operation": name, "sensors": job.spec["dataset"]["sensors"]}
            row |= {"status": worst["status"], "message": worst["message"]}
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
