"""The findings as plain data, for `--format json`. docs/report.md describes the keys."""

from dataclasses import asdict
from typing import Any

from tsbed.analysis import published, standings
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.findings import Findings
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


def _experiment(experiment: Experiment, found: Findings) -> dict[str, Any]:
    study = published.study_of(experiment)
    points = (standings.of_place(experiment, place) for place in experiment.cells)
    return {
        "title": experiment.title,
        "answers": [_standing(each, found) for each in standings.answers(experiment)],
        "points": [_standing(each, found) for each in points],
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
