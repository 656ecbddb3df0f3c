"""Puts the report together, and keeps it to a size that a browser opens at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tsbed import units
from tsbed.analysis import caveats, limits, published
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.findings import Findings
from tsbed.analysis.runs import Place, Run
from tsbed.report import answers, costs, literature, rulings, tables, trials, wording
from tsbed.report.charts import Charts
from tsbed.report.document import Document, Section, Table
from tsbed.results.table import tally

MOST_RULINGS = 12
MOST_ANSWERS = 60
MOST_CHARTS = 40  # in a section, as the next
MOST_TABLES = 60
MOST_ROWS = 1000
_THE_REST = "--format json has every point."

_SAMPLE = (
    "The sample is the repeat, not the single operation: the logarithm of its rate, capacity or "
    "latency. Figures are geometric means over the repeats. A latency's min, mean, max and "
    "standard deviation are those of all repeats' operations together."
)
_INTERVALS = (
    "Within a run, the leader is compared with the runner-up by a paired t interval, each question "
    "on its own. Between runs it is Welch's interval, widened for the number of points. Where the "
    "interval contains 1, there is no clear winner."
)
_RANKING = (
    "A database is ranked at a point only if none of its repeats there is wrong, failed, "
    "unverified, unsupported, behind its fixed rate or short of rows."
)


def _about(run: Run) -> str:
    servers = run.hosts("server").values()
    cpus = sum(server.get("cpus") or 0 for server in servers)
    workloads = [
        " at scale ".join(map(str, filter(None, [name, run.fact("workloads", name, "scale")])))
        for name in dict.fromkeys(row["workload"] for row in run.rows)
    ]
    repeats = len({row["repeat"] for row in run.rows})
    parts = [
        run.name,
        *workloads,
        f"{repeats} repeat{'s' * (repeats != 1)}",
        tally(run.rows),
        cpus and f"{f'{len(servers)} servers' if len(servers) > 1 else 'server'} with {cpus} CPUs",
        run.memory_bytes and units.format_count(run.memory_bytes, "B"),
        run.fact("started"),
        run.fact("tsbed", "version") and f"tsbed {run.fact('tsbed', 'version')}",
    ]
    return " \N{MIDDLE DOT} ".join(str(part) for part in parts if part)


def _place_tables(experiment: Experiment, places: Sequence[Place]) -> Iterator[Table]:
    study = published.study_of(experiment)
    for place in dict.fromkeys(map(experiment.group_of, places)):
        totalled = place in experiment.loads or experiment.stands_alone(place)
        if totalled:
            yield tables.load(experiment, place)
        if not place.writes or place.searches or experiment.paced(place):
            yield tables.latencies(experiment, place)
        elif not totalled:
            continue
        if study and place == experiment.group_of(experiment.steps[place.step][-1]):
            yield from (literature.table(study, f) for f in study.figures if f.step == place.step)


def _measured(
    title: str, what: str, experiment: Experiment, places: Sequence[Place], found: Findings
) -> Section:
    charts = Charts(experiment, found.usage)
    drawn = list(islice(charts.of(places, what), MOST_CHARTS + 1))
    listed = list(islice(_place_tables(experiment, places), MOST_TABLES + 1))
    paragraphs = []
    if charts.omitted:
        paragraphs.append(
            "Not drawn, since the points were too short for Glances, were not verified, or left "
            f"no logs: {'; '.join(dict.fromkeys(charts.omitted[:MOST_CHARTS]))}."
        )
    if drawn[MOST_CHARTS:] or listed[MOST_TABLES:]:
        paragraphs.append(f"Only the first charts and tables are shown; {_THE_REST}")
    return Section(title, paragraphs, drawn[:MOST_CHARTS], listed[:MOST_TABLES])


def _capacity(experiment: Experiment, found: Findings) -> Iterator[Section]:
    searches = {
        found.prefix(experiment) + wording.point_in_step(experiment, place): [
            found.capacities[cell] for cell in cells
        ]
        for place, cells in experiment.cells.items()
        if place.writes and place.searches
    }
    drawn = [chart for name, own in searches.items() for chart in trials.curves(name, own)]
    listed = [table for name, own in searches.items() if (table := trials.table(name, own)).rows]
    if searches:
        absent = [] if listed else ["No search left its trials in a result.json."]
        title = f"{found.prefix(experiment)}Capacity"
        yield Section(title, absent, drawn[:MOST_CHARTS], listed[:MOST_TABLES])


def _score_tables(experiment: Experiment, found: Findings) -> Iterator[Table]:
    study = published.study_of(experiment)
    for scoring in found.scorings[experiment]:
        yield costs.score_table(experiment, scoring)
        if study and scoring.place.point == experiment.steps[scoring.place.step][-1].point:
            own = (each for each in study.scores if each.step == scoring.place.step)
            yield from (literature.score_table(study, each) for each in own)


def _of_experiment(experiment: Experiment, found: Findings) -> Iterator[Section]:
    prefix = found.prefix(experiment)
    yield from _capacity(experiment, found)
    if scored := list(islice(_score_tables(experiment, found), MOST_TABLES)):
        yield Section(f"{prefix}Score", [costs.FORMULA], tables=scored)
    for title, what, writes in (("Ingest", "batch", True), ("Queries", "query", False)):
        if places := [place for place in experiment.cells if place.writes == writes]:
            yield _measured(prefix + title, what, experiment, places, found)
    listed = [tables.every_point(experiment, found.targets), costs.resources(experiment, found)]
    yield Section(f"{prefix}Every point", tables=[table for table in listed if table.rows])
    if judged := tables.limits(experiment, found.limits):
        rule = (
            "Server CPU, disk, memory, network or the client. A point with under "
            f"{limits.FEWEST_SAMPLES} Glances samples, one a second, is always unknown: "
            "a larger scale gives longer points."
        )
        yield Section(f"{prefix}What limited each point", [rule], tables=judged)
    if study := published.study_of(experiment):
        title, scorings = f"{prefix}Published figures", found.scorings[experiment]
        yield literature.section(title, study, experiment, found.targets, scorings)


def _bounded(table: Table) -> Table:
    if len(table.rows) <= MOST_ROWS:
        return table
    note = f"{table.note} The first {MOST_ROWS:,} of {len(table.rows):,} lines; {_THE_REST}"
    return replace(table, rows=table.rows[:MOST_ROWS], note=note)


def build(found: Findings) -> Document:
    """Return the report on some findings."""
    titled = len(found.experiments) > 1
    ruled = rulings.of_findings(found)
    more = f"These are the first {MOST_RULINGS} of {len(ruled):,} loads; {_THE_REST}"
    answered = [
        answer
        for each in found.experiments
        for answer in (
            *costs.score_answers(found, each),
            *answers.of_experiment(each, titled=titled),
        )
    ]
    note = "Figures are geometric means over the repeats. The costs per row are those of the load."
    if len(found.runs) > 1:
        note += " A lead is over the best other database; tsbed compare sets one against itself."
    if answered[MOST_ANSWERS:]:
        note += f" These are the first {MOST_ANSWERS} of {len(answered):,} questions; {_THE_REST}"

    testbed = [table(found.targets) for table in (tables.durability, tables.servers)]
    testbed += [
        tables.hosts(found.runs),
        tables.baselines(found.runs),
        tables.changes(found.runs),
        tables.settings(found.targets),
    ]
    sections = [
        *(section for each in found.experiments for section in _of_experiment(each, found)),
        Section("Testbed", tables=[table for table in testbed if table.rows]),
        Section("Statistics", points=[_SAMPLE, _INTERVALS, caveats.DRIFT, _RANKING]),
    ]
    return Document(
        title=caveats.some(run.name or run.folder.name for run in found.runs),
        about=[_about(run) for run in found.runs],
        caveats=found.caveats,
        rulings=ruled[:MOST_RULINGS],
        rulings_note=more if ruled[MOST_RULINGS:] else "",
        answers=answered[:MOST_ANSWERS],
        answers_note=note,
        sections=[replace(s, tables=list(map(_bounded, s.tables))) for s in sections],
    )
