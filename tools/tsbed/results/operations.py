"""Statistics over a point's ops.csv."""

import csv
from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

NAME = "ops.csv"
PERCENTILES = (50, 95, 99)


@dataclass
class Tally:
    """The timed operations of one name. Eight bytes a sample keep millions of them small."""

    rows: int = 0
    errors: int = 0
    latencies: "array[float]" = field(default_factory=lambda: array("d"))
    services: "array[float]" = field(default_factory=lambda: array("d"))

    def columns(self) -> dict[str, float]:
        """Return its columns of summary.csv. Without samples there are no latencies."""
        columns: dict[str, float] = {
            "operations": len(self.latencies),
            "rows": self.rows,
            "errors": self.errors,
        }
        if not self.latencies:
            return columns
        for name, samples in [("service", self.services), ("latency", self.latencies)]:
            figures = np.percentile(samples, PERCENTILES, method="linear")
            columns |= {
                f"{name}_p{p}_ms": float(x) for p, x in zip(PERCENTILES, figures, strict=True)
            }
        latencies = np.asarray(self.latencies)
        columns |= {
            "latency_min_ms": float(latencies.min()),
            "latency_mean_ms": float(latencies.mean()),
            "latency_max_ms": float(latencies.max()),
        }
        if len(latencies) > 1:
            columns["latency_stddev_ms"] = float(latencies.std(ddof=1))
        return columns


def tally(path: Path) -> dict[str, Tally]:
    """Read ops.csv by operation. Warm-up is left out, and a failure is never a latency."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    if not path.exists():
        return tallies
    with path.open(newline="") as file:
        for line in csv.DictReader(file):
            if not line["warmup"]:
                continue  # cut short when tsbench was killed
            entry = tallies[line["operation"]]
            if line["outcome"] != "ok":
                entry.errors += 1
            elif line["warmup"] == "0":
                entry.rows += int(line["rows"])
                entry.latencies.append(float(line["latency_ms"]))
                entry.services.append(float(line["service_ms"]))
    return tallies
