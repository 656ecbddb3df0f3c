"""A point: one value for everything that a step sweeps, and the groups that tsbench runs for it."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tsbed import units
from tsbed.workload import entries
from tsbed.workload.dataset import Data, Dataset
from tsbed.workload.entries import Choice
from tsbed.workload.ingest import AUTO
from tsbed.workload.schema import Step

Target = Mapping[str, Any]


def _group(choice: Choice, per_operation: int) -> dict[str, Any]:
    group: Choice = {key: choice[key] for key in ("clients", "warmup", "rate") if key in choice}
    if isinstance(group["warmup"], str):
        seconds = units.parse_duration(group["warmup"]) / units.US_PER_S
        group["warmup"] = math.ceil(seconds * group["rate"] / per_operation)
    return group


@dataclass(frozen=True)
class Point:
    """What depends on the target is settled only where one is given."""

    step: Step
    dataset: Data
    label: str
    ingest: Choice | None
    query: Choice | None

    @property
    def rows(self) -> int:
        """How many rows it writes. A capacity search writes these first, and then what it needs."""
        if self.ingest is None:
            return 0
        if self.step.capacity:
            preload = self.step.capacity.preload
            if preload == "all":
                return self.dataset.rows
            return preload if isinstance(preload, int) else self._rows_in(preload)
        if "batches" not in self.ingest:
            return self.dataset.rows
        return int(self.ingest["clients"] * self.ingest["batches"] * self.batch_size())

    @property
    def clients(self) -> int:
        """How many connections it holds at once."""
        return sum(group["clients"] for group in (self.ingest, self.query) if group)

    @property
    def cold(self) -> bool:
        """Whether the server is restarted before each query."""
        return self.query is not None and self.query["cache"] == "cold"

    @property
    def questions(self) -> list[Choice]:
        """What it asks. A mix has its weights in lowest terms."""
        if self.query is None or "mix" not in self.query:
            return [self.query] if self.query else []
        common = math.gcd(*(entry["weight"] for entry in self.query["mix"]))
        return [entry | {"weight": entry["weight"] // common} for entry in self.query["mix"]]

    def _rows_in(self, duration: str) -> int:
        return self.dataset.rows_in(units.parse_duration(duration))

    def batch_size(self, target: Target | None = None) -> int:
        """Return the rows of one write. `auto` is one tick, or what the target's layout gathers."""
        ingest = self.ingest or {}
        if "timestamps" in ingest and isinstance(self.dataset, Dataset):
            return int(ingest["timestamps"] * self.dataset.device_sensors)
        if ingest["batch_size"] != AUTO:
            return int(ingest["batch_size"])
        gather = (target or {}).get("gather")
        return max(self.dataset.sensors, self._rows_in(gather) if gather else 0)

    def unsupported(self, target: Target) -> str | None:
        """Return why a target cannot run this point, if the plan already shows that."""
        if target.get("lossy") and self.ingest and (self.query or self.step.capacity):
            return "its writes are not acknowledged, which readers and a capacity search need"
        for question in self.questions:
            if "statements" in question and not entries.statement_for(question, target):
                return f"the workload has no statement for {target['database']}"
        return None

    def _writers(self, ingest: Choice, target: Target | None) -> dict[str, Any]:
        write: dict[str, Any] = {"batch_size": self.batch_size(target), "rows": self.rows}
        if "timestamps" in ingest:
            write["timestamps"] = ingest["timestamps"]
        if late := ingest.get("late"):
            write["late"] = {"share": late.share, "ticks": late.lag / self.dataset.step_us}
        return _group(ingest, write["batch_size"]) | {"write": write}

    def groups(self, seed: int, repeat: int, target: Target | None = None) -> list[dict[str, Any]]:
        """Return the point's groups in tsbench's format, writers first."""
        groups = [self._writers(self.ingest, target)] if self.ingest else []
        if self.query:
            name = f"{seed}/{self.step.name.lower()}/{repeat}".encode()
            read = {
                "key": int.from_bytes(hashlib.sha256(name).digest()[:8]) >> 1,
                "warm": not self.cold and not self.ingest,
                "mix": [entries.entry(each, self.dataset, target) for each in self.questions],
            }
            groups.append(_group(self.query, 1) | {"operations": self.query["runs"], "read": read})
        return groups

    def describe(self) -> str:
        """Say briefly what it does."""
        parts = [f"{self.rows:,} rows"] if self.ingest else []
        if self.step.capacity:
            parts = [f"a search on top of {parts[0]}"]
        if self.query:
            asked = self.questions
            what = f"a mix of {len(asked)}" if asked[1:] else entries.describe(asked[0])
            parts.append(what if self.step.capacity else f"{self.query['runs']:,} x {what}")
        return " beside ".join(parts)
