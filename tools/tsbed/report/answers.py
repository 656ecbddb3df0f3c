"""The first screen: a verdict on each main question."""

from tsbed import units
from tsbed.analysis import metrics, standings
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.standings import Standing
from tsbed.report import wording
from tsbed.report.document import Answer, Bar


def _of_mix(experiment: Experiment, standing: Standing) -> tuple[str, str]:
    entries = experiment.entries(standing.place)
    context = "mean ms of all its queries, lower is better"
    if standing.lead:
        leaders = (standings.of_place(experiment, place).ranked[:1] for place in entries)
        target = standing.ranked[0].cell.target
        won = sum(entry.cell.target == target for first in leaders for entry in first)
        context += f"; the leader has the lowest median in {won} of {len(entries)}"
    return f"{wording.point_in_step(experiment, standing.place)}: mix of {len(entries)}", context


def _question(experiment: Experiment, standing: Standing) -> tuple[str, str]:
    place, metric = standing.place, standing.metric
    name = wording.place_in_step(experiment, place)
    if place.whole_mix:
        return _of_mix(experiment, standing)
    if metric is metrics.CAPACITY:
        point = wording.point_in_step(experiment, place)
        return f"{point}: highest rate sustained", "rows/s, higher is better"
    if metric is metrics.LATENCY:
        kind = place.operation.replace("_", " ")
        question = f"{name}: {kind}" if place.operation not in name.split() else name
        cache = [experiment.cells[place][0].rows[0]["cache"]]
        return question, ", ".join(filter(None, ["median ms", *cache, "lower is better"]))
    rows = f"{units.format_count(experiment.most(place, 'rows'))} rows"
    better = "higher is better" if metric.higher_is_better else "lower is better"
    detail = {metrics.SIZE: "on disk", metrics.CPU: "server", metrics.MEMORY: "server's peak"}
    if metric in detail:
        return metric.name, f"{metric.unit}, {detail[metric]}, {place.step}, {better}"
    if sum(map(experiment.stands_alone, experiment.cells)) > 1:
        return f"{metric.name}: {name}", f"{metric.unit}, {rows}, {better}"
    return metric.name, f"{metric.unit}, {name} ({rows}), {better}"


def answer(experiment: Experiment, standing: Standing, *, titled: bool) -> Answer:
    """Put a standing into words and bars. `titled` names the experiment too."""
    question, context = _question(experiment, standing)
    entries = [*standing.ranked, *standing.unranked]
    longest = max(entry.value or 0 for entry in entries)
    bars = [
        Bar(
            entry.cell.target,
            wording.entry(entry, standing.metric.unit),
            entry.value / longest if entry.value else 0,
            ranked=not entry.excluded,
        )
        for entry in entries
    ]
    winner = standing.ranked[0].cell.target if standing.verdict == "clear" else None
    question = f"{experiment.title}: {question}" if titled else question
    return Answer(question, context, winner, *wording.verdict(standing), bars)


def of_experiment(experiment: Experiment, *, titled: bool) -> list[Answer]:
    """Answer an experiment's main questions."""
    return [answer(experiment, each, titled=titled) for each in standings.answers(experiment)]
