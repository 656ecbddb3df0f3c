"""Published figures beside ours. They are from other hardware, so they are shown as ratios."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from tsbed.analysis import caveats, standings
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.published import Figure, ScoreTable, Study, counterpart
from tsbed.analysis.runs import Target
from tsbed.analysis.scores import Scoring
from tsbed.report import costs, wording
from tsbed.report.document import Line, Section, Table
from tsbed.report.wording import NOTHING

Key = TypeVar("Key")

_COLUMN_NAMES = {
    "rows_per_s": "rows/s",
    "latency_stddev_ms": "std. dev.",
    "size_bytes": "bytes",
    "table_rows": "rows",
}
# A published name, and our target under it if one ran.
Column = tuple[str, Target | None]


def _column(name: str) -> str:
    return _COLUMN_NAMES.get(name, name.removeprefix("latency_").removesuffix("_ms"))


def _judged(figure: Figure) -> str:
    per = f" per {_column(figure.per).removesuffix('s')}" if figure.per else ""
    return _column(figure.judged_by) + per


def _as_printed(value: float) -> str:
    return f"{value:,}".removesuffix(".0")


def _server(study: Study, database: str) -> str:
    return f"{database} {study.versions.get(database, '')}".strip()


def table(study: Study, figure: Figure) -> Table:
    """Return a published table, to stand beside ours of the same step."""
    theirs = figure.theirs()
    behind = figure.behind_leader(theirs)
    rows: list[Line] = [
        [
            _server(study, database),
            *map(_as_printed, values),
            *[wording.figure(theirs[database])] * bool(figure.per),
            wording.times(behind[database]),
        ]
        for database, values in figure.values.items()
    ]
    header = [
        "database",
        *map(_column, figure.columns),
        *[_judged(figure)] * bool(figure.per),
        "ratio",
    ]
    title = f"{figure.step}, published: {figure.title}" + ", in ms" * figure.judged_by.endswith(
        "_ms"
    )
    note = (
        f"Other hardware and versions. The ratio is to the leader in {_judged(figure)}. "
        f"{study.source}."
    )
    return Table(title, header, "l" + "r" * (len(header) - 1), rows, note, "published")


def score_table(study: Study, scores: ScoreTable) -> Table:
    """Return published costs and scores, to stand beside ours of the same step."""
    computed = scores.computed()
    rows: list[Line] = [
        [name, f"{scores.printed[name]:g}", f"{computed[name]:.1f}", *map(_as_printed, own)]
        for name, own in sorted(scores.costs.items(), key=lambda pair: -computed[pair[0]])
    ]
    weights = zip(scores.columns, scores.weights.values(), strict=True)
    header = ["database", "score", "by formula", *(f"{n} {wording.TIMES}{w:g}" for n, w in weights)]
    note = (
        "Other hardware and versions. The formula on these rounded costs gives the published "
        f"order, not the published digits. {study.source}."
    )
    align = "l" + "r" * (len(header) - 1)
    return Table(f"{scores.step}, published: score", header, align, rows, note, "published")


def _columns(names: list[str], present: Sequence[Target]) -> list[Column]:
    columns: list[Column] = [(counterpart(target, names), target) for target in present]
    return columns + [(name, None) for name in dict.fromkeys(names) if name not in dict(columns)]


def _side_by_side(title: str, columns: list[Column], rows: list[Line], note: str) -> Table:
    header = ["figure", "from", *(target.label if target else name for name, target in columns)]
    return Table(title, header, "ll" + "r" * len(columns), rows, note)


def _figures(study: Study, experiment: Experiment, present: Sequence[Target]) -> Iterator[Table]:
    columns = _columns([name for each in study.figures for name in each.values], present)
    ratios: list[Line] = []
    values: list[Line] = []
    for figure in study.figures:
        places = experiment.steps[figure.step]
        point = wording.point(places[0]) if len({p.point for p in places}) == 1 else "best point"
        unit = _judged(figure) + " ms" * figure.judged_by.endswith("_ms")
        names = [counterpart(target, figure.values) if target else name for name, target in columns]
        theirs, ours = figure.theirs(), dict[Target | None, float](figure.ours(experiment).items())
        behind_theirs, behind_ours = figure.behind_leader(theirs), figure.behind_leader(ours)
        first: Line = [f"{figure.step}: {figure.title} ({unit})", "published"]
        second: Line = ["", f"ours ({point})"]
        ratios.append([*first, *(wording.times(behind_theirs.get(name)) for name in names)])
        ratios.append([*second, *(wording.times(behind_ours.get(t)) for _, t in columns)])
        values.append([*first, *(wording.figure(theirs.get(name), unit) for name in names)])
        values.append([*second, *(wording.figure(ours.get(t), unit) for _, t in columns)])
    note = f"1.00{wording.TIMES} is the leader of its line. These ratios carry no interval."
    if any(target and target.db != name for name, target in columns):
        note += " Under a variant, the published figure is its database's, unless it has its own."
    cut_down = [target.label for _, target in columns if target and target.cut_down]
    if cut_down and any(figure.per for figure in study.figures):
        note += f" Our {standings.UNCOMPRESSED}: {', '.join(cut_down)}."
    yield _side_by_side("Times behind the leader", columns, ratios, note)
    yield _side_by_side("The figures", columns, values, "Of a mix, ours is its entries' mean.")


def _places(scores: dict[Key, float]) -> dict[Key, str]:
    order = sorted(scores, key=lambda key: -scores[key])
    return {key: f"{scores[key]:.1f} (place {nth})" for nth, key in enumerate(order, 1)}


def _scores(study: Study, scorings: Sequence[Scoring], present: Sequence[Target]) -> Table:
    columns = _columns([name for each in study.scores for name in each.costs], present)
    rows: list[Line] = []
    for table in study.scores:
        theirs = _places(table.computed())
        rows.append([table.step, "published", *(theirs.get(n, NOTHING) for n, _ in columns)])
        for scoring in (s for s in scorings if s.place.step == table.step):
            entries = {entry.cell.target: entry for entry in scoring.entries}
            ours = {target: costs.score(entry) for target, entry in entries.items()}
            ours |= _places({t: e.score or 0 for t, e in entries.items() if not e.excluded})
            rows.append(["", "ours", *(ours.get(t, NOTHING) if t else NOTHING for _, t in columns)])
    note = "The published scores are the formula's, under the study's own weights."
    return _side_by_side("Scores and places", columns, rows, note)


def section(
    title: str,
    study: Study,
    experiment: Experiment,
    targets: Sequence[Target],
    scorings: Sequence[Scoring] = (),
) -> Section:
    """Return the study's figures and ours, and the known differences in method."""
    versions = ", ".join(_server(study, database) for database in study.versions)
    scales = [run.fact("workloads", experiment.workload, "scale") for run in experiment.runs]
    ours = caveats.some(str(scale or "not recorded") for scale in scales)
    setting = " ".join(filter(None, [study.testbed, versions and f"Versions: {versions}."]))
    paragraphs = [
        (
            f"Source: {study.source}. These are figures from other hardware and versions: compare "
            "the order and the ratios, not the numbers."
        ),
        (
            f"{setting} The scale that matches it is {study.scale}; ours is {ours}. The known "
            "differences in method follow the tables."
        ),
    ]
    present = [target for target in targets if target.run in experiment.runs]
    tables = list(_figures(study, experiment, present)) if study.figures else []
    tables += [_scores(study, scorings, present)] if study.scores else []
    return Section(title, paragraphs, tables=tables, points=study.differences)
