"""Statistics over a point's ops.csv."""

import csv
import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

NAME = "ops.csv"


def percentile(ordered: Sequence[float], share: float) -> float:
    """Interpolate linearly between the two nearest of some sorted samples."""
    rank = share * (len(ordered) - 1)
    below, above = ordered[math.floor(rank)], ordered[math.ceil(rank)]
    return min(above, below + (above - below) * (rank - math.floor(rank)))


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
            ordered = sorted(samples)
            columns |= {f"{name}_p{p}_ms": percentile(ordered, p / 100) for p in (50, 95, 99)}
        mean = math.fsum(ordered) / len(ordered)
        columns |= {
            "latency_min_ms": ordered[0],
            "latency_mean_ms": mean,
            "latency_max_ms": ordered[-1],
        }
        if len(ordered) > 1:
            squares = math.fsum((sample - mean) ** 2 for sample in ordered)
            columns["latency_stddev_ms"] = math.sqrt(squares / (len(ordered) - 1))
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
