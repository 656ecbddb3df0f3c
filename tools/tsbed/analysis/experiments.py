"""Gathers the cells that may stand side by side, and finds the shape of what was measured."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tsbed.analysis.runs import Cell, Place, Run


@dataclass(frozen=True)
class Sweep:
    """Places of one step that differ in one column only. `fixed` is the rest of their label."""

    column: str
    fixed: str
    places: dict[float, Place]


@dataclass(eq=False)
class Experiment:
    """One workload, from all the runs that did the same work under its name."""

    workload: str
    title: str
    runs: list[Run] = field(default_factory=list)
    cells: dict[Place, list[Cell]] = field(default_factory=dict)

    @cached_property
    def steps(self) -> dict[str, list[Place]]:
        """Its places by step."""
        steps: dict[str, list[Place]] = defaultdict(list)
        for place in self.cells:
            steps[place.step].append(place)
        return dict(steps)

    def most(self, place: Place, column: str) -> float:
        """Return a column's highest value at a place, or 0."""
        return max((v for cell in self.cells[place] for v in cell.values(column)), default=0)

    def ranked(self, place: Place) -> list[Cell]:
        """Return the cells of a place that may be compared."""
        return [cell for cell in self.cells[place] if not cell.excluded]

    def paced(self, place: Place) -> bool:
        """Tell whether a place ran at a fixed rate."""
        return self.most(place, "rate") > 0

    def mixed(self, place: Place) -> bool:
        """Tell whether writers and readers ran together at a place's point."""
        return len({p.writes for p in self.steps[place.step] if p.point == place.point}) > 1

    @cached_property
    def loads(self) -> list[Place]:
        """The largest ingest that ran alone; of steps that are equally large, one point each.

        It stands for the workload. Going by size, not by result, keeps out each database's
        luckiest point.
        """
        alone = [place for place in self.cells if place.writes and not self.mixed(place)]
        places = [place for place in alone if not self.paced(place)] or alone
        largest = max((self.most(place, "rows") for place in places), default=0)
        return list({p.step: p for p in places if self.most(p, "rows") == largest}.values())

    def sweeps(self, step: str, column: str) -> Iterator[Sweep]:
        """Yield the sweeps of a step over a column, such as `clients`."""
        families: dict[tuple[str, str], dict[float, Place]] = defaultdict(dict)
        for place in self.steps[step]:
            own = f"query_{column}" if f"query_{column}" in place.settings else column
            swept = column if place.writes else own
            fixed = ", ".join(f"{k}={v}" for k, v in place.settings.items() if k != swept)
            if value := self.most(place, column):
                families[place.operation, fixed][value] = place
        for (_, fixed), places in families.items():
            if len(places) > 1:
                yield Sweep(column, fixed, dict(sorted(places.items())))


def _accepts(experiment: Experiment, cells: Sequence[Cell]) -> bool:
    return all(
        cell.same_work_as(other) for cell in cells for other in experiment.cells.get(cell.place, [])
    )


def gather(runs: Sequence[Run]) -> list[Experiment]:
    """Return the experiments. Runs of one workload at different scales stay apart."""
    found: list[Experiment] = []
    for run in runs:
        workloads: dict[str, list[Cell]] = defaultdict(list)
        for cell in run.cells.values():
            workloads[cell.place.workload].append(cell)
        for name, cells in workloads.items():
            experiment = next((e for e in found if e.workload == name and _accepts(e, cells)), None)
            if experiment is None:
                found.append(experiment := Experiment(name, name))
            experiment.runs.append(run)
            for cell in cells:
                experiment.cells.setdefault(cell.place, []).append(cell)
    for experiment in found:
        if sum(other.workload == experiment.workload for other in found) > 1:
            experiment.title += f" ({', '.join(run.name for run in experiment.runs)})"
    return found
