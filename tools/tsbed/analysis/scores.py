"""One score for what a point cost each database, from weights that the user chooses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import TypeVar

from pydantic import ValidationError

from tsbed.analysis import intervals, standings
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.runs import Cell, Place, Target
from tsbed.errors import TsbedError, suggest
from tsbed.results.summary import Row
from tsbed.workload.score import Score, Weights

Key = TypeVar("Key")
Costs = dict[str, float]

# Each cost's columns of summary.csv. A process's are repeated on the rows of writers and readers.
_OF_PROCESS = {
    "server_cpu": ["server_cpu_s"],
    "server_memory": ["server_memory_bytes"],
    "server_io": ["server_io_bytes"],
    "client_memory": ["client_memory_bytes"],
    "disk": ["growth_bytes"],
}
_OF_GROUP = {"client_cpu": ["client_cpu_s"], "network": ["bytes_sent", "bytes_received"]}
LEVELS = {"server_memory", "client_memory", "difficulty"}  # these do not add up over time


@dataclass(frozen=True)
class Choices:
    """What the command line says. It overrides the workload's `score`."""

    weights: dict[str, float] = field(default_factory=dict)
    difficulty: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    """A target's mean costs and its score. With `excluded` it is not ranked."""

    cell: Cell
    costs: Costs
    score: float | None
    excluded: str | None


@dataclass(frozen=True)
class Scoring:
    """A point's entries, the ranked first and best first. Costs are `per` second, row or query.

    `lead` is the runner-up's weighted cost over the leader's. `omitted` costs are not known of
    every target, and so count for none.
    """

    place: Place
    per: str
    weights: dict[str, float]
    omitted: list[str]
    entries: list[Entry]
    lead: intervals.Ratio | None


def _share(costs: Costs, table: Sequence[Costs], weights: Mapping[str, float]) -> float:
    total = 0.0
    for name, weight in weights.items():
        if most := max(each[name] for each in table):
            total += weight * costs[name] / most
    return total / sum(weights.values())


def formula(costs: Mapping[Key, Costs], weights: Mapping[str, float]) -> dict[Key, float]:
    """Return 100 * (1 - sum(weight * cost / its highest) / sum(weights)) for each key."""
    table = list(costs.values())
    return {key: 100 * (1 - _share(own, table, weights)) for key, own in costs.items()}


def _work(row: Row, per: str) -> float | None:
    """Return what a cost is divided by. A target that fell behind gets no credit for the delay."""
    done: float | None = row["rows" if row["operation"] == "ingest" else "operations"]
    if per != "second":
        return done
    seconds: float | None = row["seconds"]
    return done / row["rate"] if done and row["rate_met"] is False else seconds


def _costs(groups: Sequence[Row], per: str) -> Costs:
    """Return what one repeat cost. `groups` are the rows of its writers and of its readers."""
    work, costs = _work(groups[0], per), {}
    for name, columns in (_OF_PROCESS | _OF_GROUP).items():
        rows = groups if name in _OF_GROUP else groups[:1]
        values = [row[column] for row in rows for column in columns]
        if None not in values and work:
            costs[name] = sum(values) / (1 if name in LEVELS else work)
    return costs


def _repeats(groups: Sequence[Cell], per: str, settings: Score) -> dict[int, Costs]:
    if any(row["status"] not in {"verified", "unchecked"} for g in groups for row in g.rows):
        return {}
    target = groups[0].target
    names = [name for name in (target.db, target.database) if name in settings.difficulty]
    given = {"difficulty": settings.difficulty[names[0]]} if names else {}
    rows: dict[int, list[Row]] = {}
    for row in (row for group in groups for row in group.rows):
        rows.setdefault(row["repeat"], []).append(row)
    return {repeat: _costs(own, per) | given for repeat, own in rows.items()}


def _scoring(experiment: Experiment, places: Sequence[Place], settings: Score) -> Scoring:
    place = places[0]
    per = "second" if experiment.paced(place) else "row" if place.writes else "query"
    groups: dict[Target, list[Cell]] = {}
    for cell in (cell for each in places for cell in experiment.at(each)):
        groups.setdefault(cell.target, []).append(cell)
    repeats = {target: _repeats(cells, per, settings) for target, cells in groups.items()}
    measured = [costs for own in repeats.values() for costs in own.values()]
    wanted = {
        name: weight
        for name, weight in settings.weights
        if weight and (name != "disk" or place.writes)
        if name != "difficulty" or settings.difficulty
    }
    weights = {n: w for n, w in wanted.items() if measured and all(n in c for c in measured)}
    means = {
        target: {name: fmean(costs[name] for costs in own.values()) for name in weights}
        for target, own in repeats.items()
        if own and weights
    }
    scores = formula(means, weights)
    entries = []
    for target, cells in groups.items():
        reasons = [*(cell.excluded for cell in cells), "not measured" * (target not in scores)]
        excluded = next(filter(None, reasons), None)
        entries.append(Entry(cells[0], means.get(target, {}), scores.get(target), excluded))
    entries.sort(key=lambda entry: (bool(entry.excluded), -(entry.score or 0)))

    table = list(means.values())
    best = [
        standings.Entry(
            entry.cell,
            {n: _share(costs, table, weights) for n, costs in repeats[entry.cell.target].items()},
            None,
        )
        for entry in entries[:2]
        if not entry.excluded
    ]
    comparable = len(best) == 2 and all(all(each.samples.values()) for each in best)
    lead = standings.ratio(best[1], best[0]) if comparable else None
    omitted = [name for name in wanted if name not in weights and measured]
    return Scoring(place, per, weights, omitted, entries, lead)


def _settings(experiment: Experiment, choices: Choices) -> Score | None:
    stated = (run.fact("workloads", experiment.workload, "resolved") for run in experiment.runs)
    own = next((each["score"] for each in stated if each and each.get("score") is not None), None)
    if own is None and not (choices.weights or choices.difficulty):
        return None
    try:
        score = Score.model_validate(own or {})
        weights = Weights.model_validate(dict(score.weights) | choices.weights)
    except ValidationError as error:
        problem = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise TsbedError(f"Cannot score {experiment.workload}: {problem}") from None
    # Naming a database on the command line overrides what the workload says of its variants.
    kept = {k: v for k, v in score.difficulty.items() if k.split("@")[0] not in choices.difficulty}
    return Score(steps=score.steps, weights=weights, difficulty=kept | choices.difficulty)


def check(choices: Choices, targets: Sequence[Target]) -> None:
    """Refuse a weight or a target that does not exist."""
    names = dict.fromkeys(name for target in targets for name in (target.db, target.database))
    for option, given, known in (
        ("--weight", choices.weights, Weights.model_fields.keys()),
        ("--difficulty", choices.difficulty, names.keys()),
    ):
        for name in given.keys() - known:
            raise TsbedError(f"{option}: there is no '{name}' here. {suggest(name, known)}")


def find(experiment: Experiment, choices: Choices) -> Iterator[Scoring]:
    """Yield the score of each point, if the workload or the command line asks for one."""
    if settings := _settings(experiment, choices):
        for places in experiment.groups.values():
            if settings.steps is None or places[0].step in settings.steps:
                yield _scoring(experiment, places, settings)
