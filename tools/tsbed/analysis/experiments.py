"""Gathers the cells that may stand side by side, and finds the shape of what was measured."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tsbed.analysis.runs import Cell, Place, Run, Target, dig
from tsbed.results import mixes
from tsbed.results.summary import Row

# With devices, a batch's size is given as a number of times.
_ALSO_LABELLED = {"batch_size": "timestamps"}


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

    def entries(self, place: Place) -> list[Place]:
        """Return the places of the queries at a place's point. A mix has several."""
        return [p for p in self.steps[place.step] if p.point == place.point and not p.writes]

    @cached_property
    def groups(self) -> dict[tuple[str, str], list[Place]]:
        """By step and point, a place for the writers and one for the readers, even of a mix."""
        found: dict[tuple[str, str], dict[Place, None]] = defaultdict(dict)
        for place in self.cells:
            found[place.step, place.point][self.group_of(place)] = None
        return {key: sorted(own, key=lambda p: not p.writes) for key, own in found.items()}

    def group_of(self, place: Place) -> Place:
        """Return the whole mix that a place is an entry of, or else the place."""
        in_mix = not place.writes and len(self.entries(place)) > 1
        return place._replace(operation=mixes.WHOLE) if in_mix else place

    @cached_property
    def whole_mixes(self) -> dict[Place, list[Cell]]:
        """A cell for all of a target's queries at each point that ran a mix."""
        rows: dict[Place, dict[Target, dict[int, list[Row]]]] = defaultdict(dict)
        for place, cells in self.cells.items():
            if (group := self.group_of(place)).whole_mix:
                for cell in cells:
                    for row in cell.rows:
                        repeats = rows[group].setdefault(cell.target, defaultdict(list))
                        repeats[row["repeat"]].append(row)
        return {
            place: [
                Cell(target, place, [mixes.whole(entries) for entries in repeats.values()])
                for target, repeats in targets.items()
            ]
            for place, targets in rows.items()
        }

    def at(self, place: Place) -> list[Cell]:
        """Return the cells of a place, or of a whole mix."""
        return (self.whole_mixes if place.whole_mix else self.cells)[place]

    def most(self, place: Place, column: str) -> float:
        """Return a column's highest value at a place, or 0."""
        return max((v for cell in self.at(place) for v in cell.values(column)), default=0)

    def ranked(self, place: Place) -> list[Cell]:
        """Return the cells of a place that may be compared."""
        return [cell for cell in self.at(place) if not cell.excluded]

    def paced(self, place: Place) -> bool:
        """Tell whether a place ran at a fixed rate, the same for all."""
        return self.most(place, "rate") > 0 and not (place.searches and place.writes)

    def mixed(self, place: Place) -> bool:
        """Tell whether writers and readers ran together at a place's point."""
        return len({p.writes for p in self.steps[place.step] if p.point == place.point}) > 1

    def _loads_all(self, place: Place) -> bool:
        step = self.cells[place][0].target.run.step(place)
        unusual = (
            dig(step, "dataset"),
            dig(step, "ingest", "batches"),
            dig(step, "ingest", "late"),
        )
        return bool(step) and not any(unusual)

    @cached_property
    def loads(self) -> list[Place]:
        """The ingest of the whole dataset in order, else the largest; of several, a point each.

        It stands for the workload. Going by size, not by result, keeps out each database's
        luckiest point.
        """
        alone = [p for p in self.cells if p.writes and not (self.mixed(p) or p.searches)]
        places = [place for place in alone if not self.paced(place)] or alone
        largest = max((self.most(place, "rows") for place in places), default=0)
        chosen = [place for place in places if self._loads_all(place)]
        chosen = chosen or [place for place in places if self.most(place, "rows") == largest]
        return list({place.step: place for place in chosen}.values())

    def stands_alone(self, place: Place) -> bool:
        """Tell whether an ingest at full speed is a question of its own, not part of a sweep."""
        if not place.writes or place.searches or self.paced(place):
            return False
        return place in self.loads or len(self.steps[place.step]) == 1

    def sweeps(self, step: str, column: str) -> Iterator[Sweep]:
        """Yield the sweeps of a step over a column, such as `clients`."""
        families: dict[tuple[str, str], dict[float, Place]] = defaultdict(dict)
        for place in self.steps[step]:
            own = f"query_{column}" if f"query_{column}" in place.settings else column
            swept = column if place.writes else own
            varied = {swept, _ALSO_LABELLED.get(swept)}
            fixed = ", ".join(p for p in place.point.split(",") if p.split("=")[0] not in varied)
            # A search is not given its rate.
            if (value := self.most(place, column)) and not (place.searches and column == "rate"):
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
