"""Figures that others published for a workload, and ours in the same terms."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import yaml
from pydantic import BaseModel, ConfigDict

from tsbed.analysis import scores
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.runs import Cell, Target

Key = TypeVar("Key")


class Figure(BaseModel):
    """A published table."""

    model_config = ConfigDict(extra="forbid")

    step: str
    title: str
    columns: list[str]
    judged_by: str
    per: str | None = None
    values: dict[str, list[float]]

    @property
    def higher_is_better(self) -> bool:
        """Whether it is a rate; all else is a cost."""
        return self.judged_by.endswith("_per_s")

    def theirs(self) -> dict[str, float]:
        """Return the published figure of each database."""
        rows = {db: dict(zip(self.columns, own, strict=True)) for db, own in self.values.items()}
        return {db: r[self.judged_by] / (r[self.per] if self.per else 1) for db, r in rows.items()}

    def _of(self, cell: Cell) -> float | None:
        value, per = cell.overall(self.judged_by), cell.overall(self.per) if self.per else 1
        return value / per if value and per and not cell.excluded else None

    def ours(self, experiment: Experiment) -> dict[Target, float]:
        """Return each ranked target's figure at its best point; of a mix, its entries' mean."""
        points: dict[tuple[Target, str], list[float | None]] = defaultdict(list)
        for place in experiment.steps.get(self.step, []):
            for cell in experiment.cells[place]:
                points[cell.target, place.point].append(self._of(cell))
        best = max if self.higher_is_better else min
        found: dict[Target, float] = {}
        for (target, _), entries in points.items():
            if all(entries):
                value = fmean(filter(None, entries))
                found[target] = best(value, found.get(target, value))
        return found

    def behind_leader(self, values: Mapping[Key, float]) -> dict[Key, float]:
        """Return how many times each value is worse than the best."""
        if self.higher_is_better:
            return {key: max(values.values()) / value for key, value in values.items()}
        return {key: value / min(values.values()) for key, value in values.items()}


class ScoreTable(BaseModel):
    """Published costs, under the study's own `columns`, in the order of `weights`."""

    model_config = ConfigDict(extra="forbid")

    step: str
    columns: list[str]
    weights: dict[str, float]
    costs: dict[str, list[float]]
    printed: dict[str, float]

    def computed(self) -> dict[str, float]:
        """Return what the formula makes of the costs, which were rounded for print."""
        costs = {
            name: dict(zip(self.weights, own, strict=True)) for name, own in self.costs.items()
        }
        return scores.formula(costs, self.weights)


def counterpart(target: Target, published: Collection[str]) -> str:
    """Return the published name that a target stands beside: its own, else its database's."""
    return target.db if target.db in published else target.database


class Study(BaseModel):
    """An entry of published.yml."""

    model_config = ConfigDict(extra="forbid")

    source: str
    scale: str
    testbed: str
    versions: dict[str, str] = {}
    differences: list[str]
    figures: list[Figure] = []
    scores: list[ScoreTable] = []


@cache
def studies() -> dict[str, Study]:
    """Return the studies, by workload."""
    entries = yaml.safe_load(Path(__file__).with_suffix(".yml").read_text(encoding="utf-8"))
    return {name: Study.model_validate(entry) for name, entry in entries.items()}


def study_of(experiment: Experiment) -> Study | None:
    """Return an experiment's study, with the figures of the steps that ran."""
    study = studies().get(experiment.workload)
    if study is None:
        return None
    ran = {
        "figures": [each for each in study.figures if each.step in experiment.steps],
        "scores": [each for each in study.scores if each.step in experiment.steps],
    }
    return study.model_copy(update=ran) if any(ran.values()) else None
