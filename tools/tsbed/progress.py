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
    value = summary.headline(dict.fromkeys(summary.COLUMNS) | row)
    return f"{table.figure(row, value)} {'rows/s' if writes else 'ms'}" if value is not None else ""


def ended(result: point.Result) -> str:
    """Describe a finished job."""
    if result["status"] not in {"verified", "unchecked"}:
        return f"{result['status']}: {result['message']}"
    rows = result["summary"]
    reads = [row for row in rows if row["operation"] != "ingest"]
    figures = [_figure(row) for row in rows if row not in reads or len(reads) == 1]
    if medians := sorted(row.get("latency_p50_ms", 0) for row in reads if reads[1:]):
        figures.append(" to ".join(map(units.format_figure, (medians[0], medians[-1]))) + " ms")
    figures += [f"{row['rows_lost']:,} rows lost" for row in rows if row.get("rows_lost")]
    figures += ["rate not held"] * any(row.get("rate_met") is False for row in rows)
    figures += ["kept rows reused"] * any(part.get("reused", False) for part in result["slices"])
    return f"{', '.join(figures):>14}  {result['status']}"
