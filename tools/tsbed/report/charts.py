"""Chooses the charts from the shape of the data. One that would be empty is left out."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from tsbed.analysis import caveats, metrics, standings, timings
from tsbed.analysis.experiments import Experiment, Sweep
from tsbed.analysis.runs import Cell, Place, Target
from tsbed.analysis.usage import Usage
from tsbed.report import wording
from tsbed.report.document import Axis, Box, Chart, Curve
from tsbed.results.summary import centre

Usages = Mapping[Cell, Sequence[Usage]]

MOST_GROUPS = 8
MOST_BOXES = 32
WIDEST_LINEAR_RANGE = 10
SWEPT = {
    "batch_size": Axis("Batch size", "rows"),
    "clients": Axis("Clients", "connections"),
    "sensors": Axis("Sensors", "count"),
    "rate": Axis("Fixed rate", "per second"),
}
_HOST_AGAINST_CLIENTS = {
    "cpu_pct": Axis("Total CPU", "% of the host"),
    "user_pct": Axis("User CPU", "% of the host"),
    "cache_bytes": Axis("Page cache", "bytes"),
}
_OVER_TIME = {
    "iowait_pct": Axis("I/O wait", "% of the host"),
    "own_memory_bytes": Axis("Server's own memory", "bytes"),
    "cache_bytes": Axis("Page cache", "bytes"),
    "swap_bytes": Axis("Swap in use", "bytes"),
}
_LATENCY = Axis("Latency", "ms", log=True)
_BOXES = "All timed operations: quartiles, the median as a mark, and whiskers to the extremes."


def fitted(axis: Axis, curves: Sequence[Curve]) -> Axis:
    """Choose a log scale where one target would press the others flat."""
    values = [value for curve in curves for value in curve.y]
    lowest = min([*values, *(low for curve in curves for low, _ in curve.ranges)], default=0)
    return replace(axis, log=lowest > 0 and max(values) > WIDEST_LINEAR_RANGE * min(values))


class Charts:
    """The charts of one experiment. `omitted` gathers the titles of those without data."""

    def __init__(self, experiment: Experiment, usages: Usages) -> None:
        self._experiment = experiment
        self._usages = usages
        self.omitted: list[str] = []

    def _checked(self, chart: Chart, places: Sequence[Place]) -> Iterator[Chart]:
        drawn = {box.target for box in chart.boxes} | {curve.target for curve in chart.curves}
        if not chart.boxes and all(len(curve.x) < 2 for curve in chart.curves):
            self.omitted.append(chart.title)
            return
        targets = [cell.target for place in places for cell in self._experiment.cells[place]]
        absent = caveats.some(target.label for target in targets if target not in drawn)
        note = f"{chart.note} Nothing to show for {absent}." if absent else chart.note
        yield replace(chart, name=f"{self._experiment.title} {chart.name}", note=note.strip())

    def _boxes(self, title: str, x: Axis, groups: Mapping[str, Place]) -> Iterator[Chart]:
        names = list(groups)
        widest = max((len(self._experiment.ranked(place)) for place in groups.values()), default=0)
        most = min(MOST_GROUPS, max(2, MOST_BOXES // max(widest, 1)))
        count = math.ceil(len(names) / most)
        for index in range(count):
            part = names[index * len(names) // count : (index + 1) * len(names) // count]
            boxes = [
                Box(cell.target, name, spread.five)
                for name in part
                for cell in self._experiment.ranked(groups[name])
                if (spread := timings.spread(cell))
            ]
            chart = Chart(title, title, _BOXES, x, _LATENCY, boxes=boxes)
            yield from self._checked(chart, [groups[name] for name in part])

    def _against(
        self, title: str, sweep: Sweep, y: Axis, repeats: Callable[[Cell], list[float]], note: str
    ) -> Iterator[Chart]:
        found: dict[Target, dict[float, list[float]]] = defaultdict(dict)
        for x, place in sweep.places.items():
            for cell in self._experiment.ranked(place):
                if values := repeats(cell):
                    found[cell.target][x] = values
        curves = [
            Curve(
                target,
                list(points),
                [centre(v) for v in points.values()],
                [(min(v), max(v)) for v in points.values()],
            )
            for target, points in found.items()
        ]
        swept = SWEPT[sweep.column]
        title = f"{title}: {y.name} against {swept.name.lower()}"
        if any(low < high for curve in curves for low, high in curve.ranges):
            note += " Bars span the repeats."
        chart = Chart(title, title, note, replace(swept, log=True), fitted(y, curves), curves)
        yield from self._checked(chart, list(sweep.places.values()))

    def _metric(
        self, title: str, sweep: Sweep, metric: metrics.Metric, note: str = ""
    ) -> Iterator[Chart]:
        unit = "bytes" if metric.unit == "B" else metric.unit
        y = Axis(metric.name, unit)
        return self._against(title, sweep, y, lambda cell: [*metric.samples(cell).values()], note)

    def _host_means(self, name: str) -> Callable[[Cell], list[float]]:
        return lambda cell: [use.means[name] for use in self._usages[cell] if name in use.means]

    def _of_sweep(self, sweep: Sweep, *, alone: bool) -> Iterator[Chart]:
        first = next(iter(sweep.places.values()))
        title = first.step if alone else f"{first.step} ({first.operation}, {sweep.fixed})"
        if sweep.column == "batch_size":
            groups = {wording.brief(x): place for x, place in sweep.places.items()}
            yield from self._boxes(
                f"{title}: Latency against batch size", SWEPT[sweep.column], groups
            )
        yield from self._metric(title, sweep, standings.headline(self._experiment, first))
        if sweep.column == "clients" and first.writes:
            yield from self._metric(
                title,
                sweep,
                metrics.SERVER_CORES,
                "Its processes only. A point well under 1 s reads high.",
            )
            yield from self._metric(
                title, sweep, metrics.SERVER_MEMORY, "The peak, without page cache."
            )
            for name, y in _HOST_AGAINST_CLIENTS.items():
                note = "Glances, on the server's host; short points have no sample."
                if any(len(run.hosts("server")) > 1 for run in self._experiment.runs):
                    note += " The busiest server." if name.endswith("_pct") else " All servers."
                yield from self._against(title, sweep, y, self._host_means(name), note)

    def _of_load(self, place: Place) -> Iterator[Chart]:
        cells = self._experiment.ranked(place)
        curves = [
            Curve(cell.target, grown[0].tolist(), grown[1].tolist())
            for cell in cells
            if (grown := timings.growth(cell))
        ]
        title = f"{place.step}: Ingest rate against table size"
        note = f"The first repeat of {wording.point(place)}."
        x, y = Axis("Table size", "rows"), fitted(Axis("Ingest rate", "rows/s"), curves)
        yield from self._checked(Chart(title, title, note, x, y, curves), [place])

        longest = self._experiment.most(place, "seconds")
        unit, seconds = next(
            (p for p in (("h", 3600), ("min", 60)) if longest > 5 * p[1]), ("s", 1)
        )
        x = Axis("Time since the load began", unit)
        servers = {cell: list(self._usages[cell][0].servers.items()) for cell in cells}
        count = max([1, *map(len, servers.values())])
        # Each run's nth server shares a chart, whatever its name.
        for (name, y), nth in product(_OVER_TIME.items(), range(count)):
            hosts = {cell: own[nth] for cell, own in servers.items() if own[nth:]}
            curves = [
                Curve(cell.target, (trace[0] / seconds).tolist(), trace[1].tolist())
                for cell, (_, host) in hosts.items()
                if (trace := host.traces.get(name))
            ]
            where = f" on {caveats.some(host for host, _ in hosts.values())}" * (count > 1)
            title = f"{place.step}: {y.name} over time{where}"
            yield from self._checked(Chart(title, title, note, x, y, curves), [place])

    def _overview(self, title: str, places: Sequence[Place]) -> Iterator[Chart]:
        groups: dict[Place, list[Place]] = defaultdict(list)
        for place in places:
            groups[self._experiment.group_of(place)].append(place)
        plain = {wording.place_in_step(self._experiment, p): p for p in groups if not p.whole_mix}
        yield from self._boxes(title, Axis("Step", ""), plain)
        for mix in (place for place in groups if place.whole_mix):
            name = f"{wording.point_in_step(self._experiment, mix)}: {title}"
            entries = {place.operation.replace("_", " "): place for place in groups[mix]}
            yield from self._boxes(name, Axis("Entry of the mix", ""), entries)

    def of(self, places: Sequence[Place], what: str) -> Iterator[Chart]:
        """Yield the charts of the ingest, or of the queries. `what` names one operation."""
        swept: set[Place] = set()
        for step in dict.fromkeys(place.step for place in places):
            for column in SWEPT:
                sweeps = list(self._experiment.sweeps(step, column))
                for sweep in sweeps:
                    if next(iter(sweep.places.values())) in places:
                        swept.update(sweep.places.values())
                        yield from self._of_sweep(sweep, alone=len(sweeps) == 1)
        unswept = [place for place in places if place not in swept]
        yield from self._overview(f"Latency of a {what}", unswept)
        for place in self._experiment.loads:
            if place in places:
                yield from self._of_load(place)
