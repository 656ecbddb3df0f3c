"""The lines that tell a user what is running, how far it is, and how it ended."""

from collections.abc import Mapping
from typing import Any

from tsbed import units
from tsbed.results import point, summary, table
from tsbed.schedule import Job

LABEL_WIDTH = 46


def label(job: Job, place: int, count: int) -> str:
    """Name a job within its turn."""
    name = f"{job.step} {job.point}" if job.step else "load the dataset"
    return f"  {place:>{len(str(count))}}/{count} {name}".ljust(LABEL_WIDTH)


def under_way(report: Mapping[str, Any], seconds: float) -> str:
    """Describe tsbench's progress.json."""
    text = report.get("phase", "starting")
    if total := report.get("total"):
        done = report["done"]
        text += (
            f" {done * 100 // total}% ({units.format_count(done)} of {units.format_count(total)})"
        )
    return f"{text}, {units.format_roughly(seconds)}"


def _figure(row: summary.Row) -> str:
    writes = row["operation"] == "ingest"
    value = row.get("rows_per_s" if writes else "latency_p50_ms")
    return f"{table.figure(row, value)} {'rows/s' if writes else 'ms'}" if value else ""


def ended(result: point.Result) -> str:
    """Describe a finished job."""
    if result["status"] not in point.PASSING:
        return f"{result['status']}: {result['message']}"
    figures = [_figure(row) for row in result["summary"]]
    figures += ["kept rows reused"] * any(part.get("reused", False) for part in result["slices"])
    return f"{', '.join(figures):>14}  {result['status']}"
