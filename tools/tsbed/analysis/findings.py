"""Everything that is worked out from some runs, once, for a report in any format."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tsbed.analysis import (
    agreement,
    capacity,
    caveats,
    experiments,
    limits,
    pacing,
    runs,
    scores,
    usage,
)
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.runs import Cell, Target


@dataclass(frozen=True)
class Findings:
    """The runs, and what follows from them."""

    runs: list[runs.Run]
    targets: list[Target]
    experiments: list[Experiment]
    caveats: list[caveats.Caveat]
    usage: dict[Cell, list[usage.Usage]]
    limits: dict[Cell, limits.Limit]
    holdings: dict[Cell, pacing.Holding]
    capacities: dict[Cell, capacity.Capacity]
    agreements: dict[Experiment, list[agreement.Agreement]]
    scorings: dict[Experiment, list[scores.Scoring]]

    def prefix(self, experiment: Experiment) -> str:
        """Return what goes before an experiment's titles: its name, if there are several."""
        return f"{experiment.title}: " if len(self.experiments) > 1 else ""


def examine(folders: Sequence[Path], choices: scores.Choices | None = None) -> Findings:
    """Read some run folders."""
    loaded = runs.load_all(folders)
    targets = [
        Target(run, db)
        for run in loaded
        for db in dict.fromkeys([*(run.fact("servers") or {}), *(row["db"] for row in run.rows)])
    ]
    choices = choices or scores.Choices()
    scores.check(choices, targets)
    gathered = experiments.gather(loaded)
    mixes = [cell for each in gathered for cells in each.whole_mixes.values() for cell in cells]
    used: dict[Cell, list[usage.Usage]] = {}
    for run in loaded:
        used |= usage.of_run(run, [cell for cell in mixes if cell.target.run is run])
    writers = [
        (each, cell)
        for each in gathered
        for place, cells in each.cells.items()
        for cell in cells
        if place.writes
    ]
    agreements = {each: list(agreement.find(each)) for each in gathered}
    return Findings(
        loaded,
        targets,
        gathered,
        caveats.find(loaded, gathered, [one for own in agreements.values() for one in own]),
        used,
        {cell: limits.judge(cell, usages) for cell, usages in used.items()},
        {cell: pacing.holding(cell) for each, cell in writers if each.paced(cell.place)},
        {cell: capacity.of_cell(cell) for _, cell in writers if cell.place.searches},
        agreements,
        {each: list(scores.find(each, choices)) for each in gathered},
    )
