"""The ratios of one database. Each is the median of pairs whose sides take turns going first."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ansible.module_utils.tsbed_host.service import Service

from tsbed import catalogue
from tsbed_dev import harness
from tsbed_dev.bench import stock, tsbs
from tsbed_dev.harness import Json, Tsbench

SENSORS = 1000
CLIENTS = 2
BATCH_SIZE = 20_000
DRY_RUN_FACTOR = 10

Pair = tuple[float, float]


@dataclass(frozen=True)
class Effort:
    """How long to measure. `seconds` sizes a load by the catalogue's rough rate."""

    pairs: int
    seconds: float


def pairs_of(count: int, ours: Callable[[], float], theirs: Callable[[], float]) -> list[Pair]:
    """Measure two sides in turn, so that drift falls on both alike."""
    pairs = []
    for index in range(count):
        if index % 2:
            second = theirs()
            pairs.append((ours(), second))
        else:
            pairs.append((ours(), theirs()))
    return pairs


def dry_run(tsbench: Tsbench, driver: str, rows: int) -> Json:
    """Generate and encode on one thread, and send nothing."""
    point = harness.load(rows, 1, BATCH_SIZE) | {"table": {}, "dry_run": True}
    return tsbench.run(
        point
        | {"target": {"driver": driver}, "dataset": harness.dataset(SENSORS, -(-rows // SENSORS))}
    )


class Bench:
    """Loads of one running database."""

    def __init__(self, tsbench: Tsbench, service: Service, effort: Effort) -> None:
        self.tsbench, self.service, self.effort = tsbench, service, effort
        rate = catalogue.databases()[service.facts["database"]].rows_per_s
        self.rows = max(CLIENTS, round(rate * effort.seconds / BATCH_SIZE)) * BATCH_SIZE
        self.dataset = harness.dataset(SENSORS, self.rows // SENSORS, interval_s=10)
        self.loads: list[Json] = []

    def _run(self, part: Json) -> Json:
        result = self.tsbench.run(
            {"target": harness.target_of(self.service), "dataset": self.dataset} | part
        )
        if result["status"] != "verified":
            raise RuntimeError(f"{self.service.name}: {result['status']}: {result['message']}")
        return result

    def _our_rate(self) -> float:
        self.loads.append(self._run(harness.load(self.rows, CLIENTS, BATCH_SIZE)))
        return float(self.rows / self.loads[-1]["groups"][0]["seconds"])

    def ceiling(self) -> list[Pair]:
        """Return tsbench's rate and the stock client's. Both loads are verified."""
        rows = stock.read_rows(self.dataset)
        load = stock.StockLoad(self.service, rows, CLIENTS, BATCH_SIZE, self.tsbench.folder)
        os.sync()

        def their_rate() -> float:
            self._run({"table": {"reset": True}})
            seconds = load.seconds()
            self._run({"table": {"rows": self.rows}})
            return self.rows / seconds

        self._our_rate()  # the server's first load pays for its buffers and log files
        self.loads.clear()
        return pairs_of(self.effort.pairs, self._our_rate, their_rate)

    def verify_share(self) -> list[Pair]:
        """Return the seconds of the check and of the load, from the loads of ceiling()."""
        return [(load["check_seconds"], load["groups"][0]["seconds"]) for load in self.loads]

    def headroom(self, best_rate: float) -> list[Pair]:
        """Return the dry run's rate, and the best that any client reached."""
        rows = self.rows * DRY_RUN_FACTOR
        driver = self.service.facts["connection"]["driver"]
        runs = (dry_run(self.tsbench, driver, rows) for _ in range(self.effort.pairs))
        return [(rows / run["groups"][0]["seconds"], best_rate) for run in runs]

    def against_tsbs(self, binaries: Path, most_rows: int) -> list[Pair]:
        """Return the CPU seconds per row of the whole tsbench process, and of TSBS."""
        folder = self.tsbench.folder
        rows = min(self.rows, most_rows)

        def ours() -> float:
            self._run({"table": {"reset": True}})
            point = harness.load(rows, CLIENTS, BATCH_SIZE) | {"table": {}, "dataset": self.dataset}
            command = self.tsbench.command(point | {"target": harness.target_of(self.service)})
            return tsbs.cpu_of(command, folder, folder / "stdout") / rows

        def theirs() -> float:
            self._run({"table": {"reset": True}})
            return tsbs.cpu_per_row(
                binaries, self.service, folder, rows=rows, clients=CLIENTS, batch_size=BATCH_SIZE
            )

        return pairs_of(self.effort.pairs, ours, theirs)

    def memory(self) -> list[Pair]:
        """Return tsbench's peak memory over a verified load of all the rows, and of a tenth."""

        def peak(rows: int) -> float:
            batch_size = min(BATCH_SIZE, self.rows // 10 // CLIENTS)
            return float(self._run(harness.load(rows, CLIENTS, batch_size))["peak_memory_kb"])

        return pairs_of(self.effort.pairs, lambda: peak(self.rows), lambda: peak(self.rows // 10))
