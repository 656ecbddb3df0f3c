"""Everything that is worked out from some runs, once, for a report in any format."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tsbed.analysis import caveats, experiments, limits, runs, usage
from tsbed.analysis.runs import Cell, Target


@dataclass(frozen=True)
class Findings:
    """The runs, and what follows from them."""

    runs: list[runs.Run]
    targets: list[Target]
    experiments: list[experiments.Experiment]
    caveats: list[caveats.Caveat]
    usage: dict[Cell, list[usage.Usage]]
    limits: dict[Cell, limits.Limit]


def examine(folders: Sequence[Path]) -> Findings:
    """Read some run folders."""
    loaded = runs.load_all(folders)
    targets = [
        Target(run, db)
        for run in loaded
        for db in dict.fromkeys([*(run.fact("servers") or {}), *(row["db"] for row in run.rows)])
    ]
    gathered = experiments.gather(loaded)
    used = {cell: usages for run in loaded for cell, usages in usage.of_run(run).items()}
    judged = {cell: limits.judge(cell, usages) for cell, usages in used.items()}
    return Findings(loaded, targets, gathered, caveats.find(loaded, gathered), used, judged)
