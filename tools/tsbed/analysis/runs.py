"""A run folder as the analysis sees it: any fact, and any optional column, may be absent."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from tsbed.results import manifest, mixes, summary, table
from tsbed.results.summary import Row, centre

# How often a point is sampled does not change what it asks of the server.
_NOT_WORK = {"runs"}


def dig(value: object, *keys: str) -> Any:  # noqa: ANN401
    """Return a value from nested JSON, or None if the way there is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


_OVERALL: dict[str, Callable[[list[float]], float]] = {
    "latency_min_ms": min,
    "latency_mean_ms": fmean,
    "latency_max_ms": max,
}


class Place(NamedTuple):
    """What a row of summary.csv measures, whatever its database and repeat."""

    workload: str
    step: str
    point: str
    operation: str

    @property
    def writes(self) -> bool:
        """Whether it is an ingest."""
        return self.operation == "ingest"

    @property
    def searches(self) -> bool:
        """Whether it belongs to a search for the highest sustained rate."""
        return "capacity" in self.settings

    @property
    def whole_mix(self) -> bool:
        """Whether it stands for all queries of a mix together."""
        return self.operation == mixes.WHOLE

    @property
    def settings(self) -> dict[str, str]:
        """The parts of the point's label."""
        return dict(part.partition("=")[::2] for part in self.point.split(","))


@dataclass(frozen=True, eq=False)
class Run:
    """A run's manifest and rows. `nameless` counts the rows that do not say what they measure."""

    folder: Path
    name: str
    manifest: manifest.Manifest
    rows: list[Row]
    nameless: int

    def fact(self, *keys: str) -> Any:  # noqa: ANN401
        """Return a value of the manifest, or None."""
        return dig(self.manifest, *keys)

    def host(self, role: str) -> dict[str, Any]:
        """Return what is known of the first host in a role."""
        return next(iter(self.hosts(role).values()), {})

    def hosts(self, role: str) -> dict[str, dict[str, Any]]:
        """Return what is known of each host that was a `server`, or a `client`."""
        hosts = (self.fact("hosts") or {}).items()
        return {name: host for name, host in hosts if role in (dig(host, "roles") or [])}

    @property
    def memory_bytes(self) -> int:
        """The memory of all servers together, or 0."""
        return sum(host.get("memory_mb") or 0 for host in self.hosts("server").values()) * 2**20

    def plans(self, db: str, place: Place) -> bool:
        """Tell whether the manifest lists a point, finished or not."""
        points = self.fact("workloads", place.workload, "points") or []
        return db in (self.fact("variants") or {}) and [place.step, place.point] in points

    def step(self, place: Place) -> dict[str, Any] | None:
        """Return a place's step, as the resolved workload has it."""
        steps = self.fact("workloads", place.workload, "resolved", "steps") or []
        return next((step for step in steps if dig(step, "name") == place.step), None)

    def work(self, place: Place) -> dict[str, Any] | None:
        """Return what defines a point apart from its label: the dataset and its step."""
        if (step := self.step(place)) is None:
            return None
        parts = {name: part for name, part in step.items() if isinstance(part, dict)}
        common = self.fact("workloads", place.workload, "resolved", "dataset") or {}
        dataset = common | parts.pop("dataset", {})
        labelled = {key.removeprefix("query_") for key in place.settings}
        if "sensors" in labelled:  # a label's are the dataset's, not those that a query asks about
            dataset.pop("sensors", None)
        ignored = _NOT_WORK | labelled - {"sensors"}
        return {"dataset": dataset} | {
            name: {key: value for key, value in group.items() if key not in ignored}
            for name, group in parts.items()
        }

    @cached_property
    def cells(self) -> dict[tuple[str, Place], "Cell"]:
        """The rows, gathered by target and place."""
        gathered: dict[tuple[str, Place], dict[int, Row]] = defaultdict(dict)
        for row in self.rows:
            gathered[row["db"], Place(*(row[key] for key in Place._fields))][row["repeat"]] = row
        return {
            (db, place): Cell(Target(self, db), place, [rows[key] for key in sorted(rows)])
            for (db, place), rows in gathered.items()
        }


@dataclass(frozen=True)
class Target:
    """A database, or a variant of one, in one run."""

    run: Run
    db: str

    @property
    def label(self) -> str:
        """Its name, with that of its run if there are several."""
        return f"{self.db} ({self.run.name})" if self.run.name else self.db

    @property
    def database(self) -> str:
        """Its entry in the catalogue."""
        return str(self.run.fact("variants", self.db, "database") or self.db.partition("@")[0])

    @property
    def cut_down(self) -> bool:
        """Whether its build lacks compression. A database that never has any is as it should be."""
        return bool(self.fact("lacks")) and not self.fact("compresses")

    def fact(self, name: str) -> Any:  # noqa: ANN401
        """Return what the manifest says of its server, or None."""
        return self.run.fact("servers", self.db, name)


@dataclass(frozen=True, eq=False)
class Cell:
    """The repeats of one target at one place."""

    target: Target
    place: Place
    rows: list[Row]

    @cached_property
    def excluded(self) -> str | None:
        """Why it is not ranked. One bad repeat is enough: the others may have been lucky."""
        for row in self.rows:
            if row["status"] not in {"verified", "unchecked"}:
                return str(row["status"] or "no status")
            if row["capacity_rows_per_s"] == 0:
                return "no rate held"
            if not summary.ranked(row | {"status": "verified"}):
                return "rate not held" if row["rate_met"] is False else "rows lost"
        return None

    @property
    def rows_written(self) -> int:
        """The rows that all repeats sent."""
        return sum(map(table.rows_sent, self.rows))

    @property
    def unchecked(self) -> bool:
        """Whether there was nothing to check its answers against."""
        return any(row["status"] == "unchecked" for row in self.rows)

    def values(self, column: str) -> list[Any]:
        """Return the cells of a column that are filled in."""
        return [row[column] for row in self.rows if row[column] is not None]

    def _pooled_stddev(self) -> float | None:
        """Return the standard deviation of all repeats' operations, from those of each."""
        columns = ("operations", "latency_mean_ms", "latency_stddev_ms")
        parts = [(n, m, s or 0) for n, m, s in map(itemgetter(*columns), self.rows) if n and m]
        count = sum(n for n, _, _ in parts)
        if count < 2:
            return None
        mean = sum(n * m for n, m, _ in parts) / count
        return math.sqrt(
            sum((n - 1) * s**2 + n * (m - mean) ** 2 for n, m, s in parts) / (count - 1)
        )

    def overall(self, column: str) -> float | None:
        """Return one figure for all repeats: of all operations if it can be had, else `centre`."""
        if column == "latency_stddev_ms" and (pooled := self._pooled_stddev()) is not None:
            return pooled
        values = self.values(column)
        return _OVERALL.get(column, centre)(values) if values else None

    def same_work_as(self, other: "Cell") -> bool:
        """Tell whether, as far as is known, another run's cell had the same job."""
        facts = [
            (cell.target.run.work(cell.place), cell.rows[0]["sensors"]) for cell in (self, other)
        ]
        return all(None in pair or pair[0] == pair[1] for pair in zip(*facts, strict=True))


def _sound(value: object) -> object:
    """No figure of summary.csv is negative or infinite. One that is counts as absent."""
    return None if isinstance(value, int | float) and not 0 <= value < math.inf else value


def _shaped(described: manifest.Manifest) -> manifest.Manifest:
    """Leave out the sections of an edited manifest that do not have the form they should."""

    def sound(key: str, value: object) -> bool:
        if key in {"hosts", "servers", "variants", "workloads"}:
            return isinstance(value, dict) and all(isinstance(v, dict) for v in value.values())
        return key != "warnings" or isinstance(value, list)

    return {key: value for key, value in described.items() if sound(key, value)}


def load(folder: Path, name: str = "") -> Run:
    """Read manifest.json and summary.csv, and nothing else."""
    described = _shaped(manifest.read(folder))
    lines = [
        {column: _sound(value) for column, value in row.items()}
        for row in summary.read(folder)
        if any(row.values())
    ]
    rows = [row for row in lines if None not in (row[key] for key in (*summary.KEY, "operation"))]
    return Run(folder, name, described, rows, len(lines) - len(rows))


def load_all(folders: Sequence[Path]) -> list[Run]:
    """Read some runs, each once. If there are several, each gets a name of its own."""
    distinct = list(dict.fromkeys(folder.resolve() for folder in folders))
    if len(distinct) == 1:
        return [load(distinct[0])]
    uses = Counter(folder.name for folder in distinct)
    return [
        load(folder, folder.name if uses[folder.name] == 1 else f"{folder.name} #{number}")
        for number, folder in enumerate(distinct, 1)
    ]
