"""Figures that others published for a workload, and ours in the same terms."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ConfigDict

from tsbed.analysis.experiments import Experiment
from tsbed.analysis.runs import Target

Key = TypeVar("Key")


class Figure(BaseModel):
    """A published table."""

    model_config = ConfigDict(extra="forbid")

    step: str
    title: str
    columns: list[str]
    judged_by: str
    values: dict[str, list[float]]

    @property
    def higher_is_better(self) -> bool:
        """Whether it is a rate; all else is a cost."""
        return self.judged_by.endswith("_per_s")

    def theirs(self) -> dict[str, float]:
        """Return the published figure of each database."""
        index = self.columns.index(self.judged_by)
        return {database: values[index] for database, values in self.values.items()}

    def ours(self, experiment: Experiment) -> dict[Target, float]:
        """Return each ranked target's figure, at its best point of the step."""
        best = max if self.higher_is_better else min
        found: dict[Target, float] = {}
        for place in experiment.steps.get(self.step, []):
            for cell in experiment.ranked(place):
                if value := cell.overall(self.judged_by):
                    found[cell.target] = best(value, found.get(cell.target, value))
        return found

    def behind_leader(self, values: Mapping[Key, float]) -> dict[Key, float]:
        """Return how many times each value is worse than the best."""
        if self.higher_is_better:
            return {key: max(values.values()) / value for key, value in values.items()}
        return {key: value / min(values.values()) for key, value in values.items()}


class Study(BaseModel):
    """An entry of published.yml."""

    model_config = ConfigDict(extra="forbid")

    source: str
    scale: str
    testbed: str
    versions: dict[str, str]
    differences: list[str]
    figures: list[Figure]


@cache
def studies() -> dict[str, Study]:
    """Return the studies, by workload."""
    entries = yaml.safe_load(Path(__file__).with_suffix(".yml").read_text(encoding="utf-8"))
    return {name: Study.model_validate(entry) for name, entry in entries.items()}


def study_of(experiment: Experiment) -> Study | None:
    """Return an experiment's study, with the figures of the steps that ran."""
    study = studies().get(experiment.workload)
    figures = [each for each in study.figures if each.step in experiment.steps] if study else []
    return study.model_copy(update={"figures": figures}) if study and figures else None
