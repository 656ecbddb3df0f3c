"""The findings as plain data, for `--format json`. docs/report.md describes the keys."""

from dataclasses import asdict
from typing import Any

from tsbed.analysis import published, scores, standings
from tsbed.analysis.agreement import Agreement
from tsbed.analysis.capacity import Capacity
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.findings import Findings
from tsbed.analysis.pacing import Holding
from tsbed.analysis.runs import Target

FORMAT_VERSION = 1
_SERVER_FACTS = ("version", "edition", "build", "syncs", "acknowledges", "compresses", "lacks")


def _entry(entry: standings.Entry, found: Findings) -> dict[str, Any]:
    return {
        "target": entry.cell.target.label,
        "value": entry.value,
        "repeats": entry.samples,
        "excluded": entry.excluded,
        "unchecked": entry.cell.unchecked,
        "operations": entry.cell.values("operations"),
        "rows_lost": entry.cell.values("rows_lost"),
        "message": next(iter(entry.cell.values("message")), None),
        "limit": None if entry.cell.excluded else asdict(found.limits[entry.cell]),
    }


def _standing(standing: standings.Standing, found: Findings) -> dict[str, Any]:
    return standing.place._asdict() | {
        "metric": standing.metric.name,
        "unit": standing.metric.unit,
        "verdict": standing.verdict,
        "leader": standing.lead and standing.ranked[0].cell.target.label,
        "runner_up": standing.runner_up and standing.runner_up.cell.target.label,
        "factor": standing.lead and standing.lead.value,
        "interval": standing.lead and standing.lead.interval,
        "entries": [_entry(entry, found) for entry in [*standing.ranked, *standing.unranked]],
    }


def _holding(holding: Holding) -> dict[str, Any]:
    facts = {key: value for key, value in vars(holding).items() if key != "cell"}
    return holding.cell.place._asdict() | {"target": holding.cell.target.label} | facts


def _capacity(found: Capacity) -> dict[str, Any]:
    facts = ("held", "failed", "ended_by", "required", "bytes_a_year")
    return found.cell.place._asdict() | {
        "target": found.cell.target.label,
        **{name: getattr(found, name) for name in facts},
        "size_bytes": found.row["size_bytes"],
        "memory_bytes": found.cell.target.run.memory_bytes or None,
        "searches": {repeat: search.model_dump() for repeat, search in found.searches.items()},
    }


def _scoring(scoring: scores.Scoring) -> dict[str, Any]:
    entries = [
        {"target": e.cell.target.label, "score": e.score, "costs": e.costs, "excluded": e.excluded}
        for e in scoring.entries
    ]
    return scoring.place._asdict() | {
        "per": scoring.per,
        "weights": scoring.weights,
        "omitted": scoring.omitted,
        "verdict": standings.verdict(scoring.lead),
        "factor": scoring.lead and scoring.lead.value,
        "interval": scoring.lead and scoring.lead.interval,
        "entries": entries,
    }


def _agreement(agreement: Agreement) -> dict[str, Any]:
    facts = {key: value for key, value in vars(agreement).items() if key != "place"}
    return agreement.place._asdict() | facts


def _experiment(experiment: Experiment, found: Findings) -> dict[str, Any]:
    study = published.study_of(experiment)
    points = (standings.of_place(experiment, place) for place in experiment.cells)
    cells = [cell for own in experiment.cells.values() for cell in own]
    return {
        "title": experiment.title,
        "answers": [_standing(each, found) for each in standings.answers(experiment)],
        "points": [_standing(each, found) for each in points],
        "fixed_rates": [_holding(found.holdings[c]) for c in cells if c in found.holdings],
        "capacities": [_capacity(found.capacities[c]) for c in cells if c in found.capacities],
        "scores": list(map(_scoring, found.scorings[experiment])),
        "agreements": list(map(_agreement, found.agreements[experiment])),
        "published": study and study.model_dump(),
    }


def _target(target: Target) -> dict[str, Any]:
    names = {"target": target.label, "db": target.db, "run": target.run.folder.name}
    return names | {name: target.fact(name) for name in _SERVER_FACTS}


def plain(found: Findings) -> dict[str, Any]:
    """Return what JSON can hold."""
    return {
        "format_version": FORMAT_VERSION,
        "targets": [_target(target) for target in found.targets],
        "caveats": [asdict(caveat) for caveat in found.caveats],
        "workloads": [_experiment(experiment, found) for experiment in found.experiments],
    }
