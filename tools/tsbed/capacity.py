"""The search for the highest fixed rate of writing that a database sustains within limits.

Trials append to one table. Rates are halved or doubled until one holds and one does not, and the
bracket is then cut in two until it is narrow. Its lower end must survive a longer hold, after which
every row is checked; if it does not, the search steps down by more each time.
"""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tsbed import schedule, units
from tsbed.results import operations, point
from tsbed.results.point import Result
from tsbed.workload.entries import round_size

PROBE_BATCHES = 5
# Settling may always take this long; past that and the hold's own time, work had piled up.
SETTLE_ALLOWANCE_S = 30

Spec = dict[str, Any]
Attempt = Callable[[Spec, str], tuple[Result, Path]]


@dataclass(frozen=True)
class Trial:
    """A rate that was tried, and why it did not hold."""

    rate: float
    seconds: float
    confirming: bool
    held: bool
    reason: str | None
    write_p99_ms: float | None
    query_p99_ms: float | None


class _Halt(Exception):  # noqa: N818
    """The last result ends the search: it is no matter of rate."""


def _p99s(folder: Path) -> dict[str, float | None]:
    samples: dict[str, list[float]] = {"write": [], "query": []}
    for name, tally in operations.tally(folder / operations.NAME).items():
        samples["write" if name == "ingest" else "query"] += tally.latencies
    return {
        f"{kind}_p99_ms": float(np.percentile(latencies, 99)) if latencies else None
        for kind, latencies in samples.items()
    }


def _for_seconds(readers: Spec, seconds: float) -> Spec:
    count = max(math.ceil(readers["rate"] * seconds), round_size(readers["read"]["mix"]))
    return readers | {"operations": count}


class _Search:
    def __init__(self, spec: Spec, attempt: Attempt) -> None:
        self.spec, self.attempt = spec, attempt
        self.wish = spec["capacity"]
        self.writers, *self.readers = spec["groups"]
        self.batch_size: int = self.writers["write"]["batch_size"]
        self.highest: float = self.wish["max_rate"] or math.inf
        # Below this a trial would not have a single batch.
        self.lowest = min(self.highest, self.batch_size / self.wish["trial_s"])
        self.stored: int | None = None  # the table's rows, unless a failure left them in doubt
        self.empty_bytes: int | None = None
        self.probe_error: str | None = None
        self.trials: list[Trial] = []
        self.result: Result = {}

    def _run(self, note: str, rows: int, table: Spec, groups: list[Spec]) -> Path:
        """Run tsbench on a dataset that is made long enough for so many rows."""
        dataset = self.spec["dataset"]
        key = "repeat_time" if "file" in dataset else "ticks"
        length = max(dataset[key], -(-rows * dataset[key] // self.wish["dataset_rows"]))
        spec = {key: value for key, value in self.spec.items() if key != "capacity"}
        spec |= {"dataset": dataset | {key: length}, "table": table, "groups": groups}
        self.result, folder = self.attempt(spec, note)
        self.stored = None if self.result["status"] == "failed" else rows
        killed = self.stored is None and not point.is_from_tsbench(self.result)
        broken = killed or "server_faults" in self.result
        if broken or self.result["status"] in {"wrong", "unverified", "unsupported"}:
            raise _Halt
        return folder

    def _prepare(self) -> int:
        """Return how many rows the table holds, emptying and preloading it if that is in doubt."""
        if self.stored is None:
            rows = self.spec["table"]["rows"]
            groups = [schedule.loaders(rows)] if rows else []
            self._run("preloading", rows, {"reset": True, "rows": rows}, groups)
            self.empty_bytes = self.result.get("empty_bytes")
        if self.stored is None:
            raise _Halt
        return self.stored

    def _append(self, batches: int, **more: float) -> tuple[int, Spec]:
        first = self._prepare()
        rows = first + batches * self.batch_size
        write = self.writers["write"] | {"first_row": first, "rows": rows}
        return rows, self.writers | {"write": write, **more}

    def probe(self) -> float:
        """Return a first guess, from a few batches at full speed. A wild one would take long."""
        batches = PROBE_BATCHES * self.writers["clients"]
        rows, writers = self._append(batches)
        self._run("probing", rows, {"settle": True}, [writers])
        if self.result["status"] == "failed":
            self.probe_error = self.result["message"]
            return float(self.lowest)
        return float(batches * self.batch_size / self.result["groups"][0]["seconds"] / 2)

    def _reason(self, p99s: dict[str, float | None], seconds: float) -> str | None:
        result = self.result
        if result["status"] == "failed":
            return f"an error: {result['message']}"
        for key, limit in self.wish["limits"].items():
            if limit and (p99 := p99s[key]) and p99 > limit:
                kind = key.partition("_")[0]
                return f"{kind} p99 of {units.format_figure(p99)} ms, above {limit:g} ms"
        for group in result["groups"]:
            if not group["rate_met"]:
                return f"a growing backlog of {'writes' if group['writes'] else 'queries'}"
        if result["settle_seconds"] > max(seconds, SETTLE_ALLOWANCE_S):
            return f"a backlog in the server, which took {result['settle_seconds']:.0f} s to settle"
        return None

    def holds(self, rate: float, *, confirming: bool = False) -> bool:
        """Try a rate."""
        seconds = self.wish["hold_s" if confirming else "trial_s"]
        rows, writers = self._append(max(1, round(rate * seconds / self.batch_size)), rate=rate)
        readers = [_for_seconds(group, seconds) for group in self.readers]
        note = f"{'holding' if confirming else 'trying'} {units.format_count(rate)} rows/s"
        table: Spec = {"rows": rows} if confirming else {"settle": True}
        p99s = _p99s(self._run(note, rows, table, [writers, *readers]))
        reason = self._reason(p99s, seconds)
        if reason and any(group["client_bound"] for group in self.result.get("groups", [])):
            reason += " (the client was the limit)"
        self.trials.append(Trial(rate, seconds, confirming, reason is None, reason, **p99s))
        return reason is None

    def bracket(self) -> float:
        """Return the highest rate that held in a trial, or else the lowest that can be tried."""
        held, failed = 0.0, math.inf
        rate = self.probe()
        while held < self.highest and failed > max(
            self.lowest, held * (1 + self.wish["precision"])
        ):
            rate = min(max(rate, self.lowest), self.highest)
            held, failed = (rate, failed) if self.holds(rate) else (held, rate)
            rate = math.sqrt(held * failed) if held else failed / 2
            rate = held * 2 if failed == math.inf else rate
        return held or self.lowest

    def confirm(self, rate: float) -> float:
        """Return the first rate from here down that survives the hold; 0 if none does."""
        step = 1 + self.wish["precision"]
        while not self.holds(rate, confirming=True):
            if rate <= self.lowest:
                return 0
            rate, step = max(self.lowest, rate / step), step * step
        return rate


def search(spec: Spec, attempt: Attempt) -> Result:
    """Return the result of the last attempt, with what the search found under `capacity`."""
    state = _Search(spec, attempt)
    try:
        found: float | None = state.confirm(state.bracket())
    except _Halt:
        found = None
    failed = [trial.rate for trial in state.trials if not trial.held]
    shown = ("limits", "hold_s", "interval_us", "required_rows_per_s")
    if state.probe_error and found is not None and not state.result.get("message"):
        state.result["message"] = f"the first batches, at full speed, failed: {state.probe_error}"
    return state.result | {
        "empty_bytes": state.empty_bytes,
        "capacity": {key: state.wish[key] for key in shown}
        | {
            "rows_per_s": found,
            "failed_rows_per_s": min(failed, default=None),
            "preload_rows": spec["table"]["rows"],
            "table_rows": state.stored,
            "trials": [asdict(trial) for trial in state.trials],
        },
    }
