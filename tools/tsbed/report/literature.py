"""Published figures beside ours. They are from other hardware, so they are shown as ratios."""

from collections.abc import Sequence

from tsbed.analysis import caveats
from tsbed.analysis.experiments import Experiment
from tsbed.analysis.published import Figure, Study
from tsbed.analysis.runs import Target
from tsbed.report import wording
from tsbed.report.document import Line, Section, Table

_COLUMN_NAMES = {"rows_per_s": "rows/s", "latency_stddev_ms": "std. dev."}


def _column(name: str) -> str:
    return _COLUMN_NAMES.get(name, name.removeprefix("latency_").removesuffix("_ms"))


def _as_printed(value: float) -> str:
    return f"{value:,}".removesuffix(".0")


def _server(study: Study, database: str) -> str:
    return f"{database} {study.versions.get(database, '')}".strip()


def table(study: Study, figure: Figure) -> Table:
    """Return a published table, to stand beside ours of the same step."""
    behind = figure.behind_leader(figure.theirs())
    rows: list[Line] = [
        [_server(study, database), *map(_as_printed, values), wording.times(behind[database])]
        for database, values in figure.values.items()
    ]
    header = ["database", *map(_column, figure.columns), "ratio"]
    title = f"{figure.step}, published: {figure.title}" + ", in ms" * figure.judged_by.endswith(
        "_ms"
    )
    note = (
        f"Other hardware and versions. The ratio is to the leader in {_column(figure.judged_by)}. "
        f"{study.source}."
    )
    return Table(title, header, "l" + "r" * (len(header) - 1), rows, note, "published")


def _ratios(study: Study, experiment: Experiment, targets: Sequence[Target]) -> Table:
    databases = list(dict.fromkeys(name for each in study.figures for name in each.values))
    present = [target for target in targets if target.run in experiment.runs]
    columns: list[tuple[str, Target | None]] = [(each.database, each) for each in present]
    columns += [(name, None) for name in databases if all(name != t.database for t in present)]
    rows: list[Line] = []
    for figure in study.figures:
        theirs = figure.behind_leader(figure.theirs())
        ours = figure.behind_leader(figure.ours(experiment))
        places = experiment.steps[figure.step]
        point = wording.point(places[0]) if len(places) == 1 else "best point"
        title = f"{figure.step}: {figure.title} ({_column(figure.judged_by)})"
        rows.append([title, "published", *(wording.times(theirs.get(name)) for name, _ in columns)])
        rows.append(
            [
                "",
                f"ours ({point})",
                *(wording.times(ours.get(t) if t else None) for _, t in columns),
            ]
        )
    header = ["figure", "from", *(target.label if target else name for name, target in columns)]
    note = f"1.00{wording.TIMES} is the leader of its line. These ratios carry no interval."
    if any(target.db != target.database for target in present):
        note += " Under a variant, the published figure is that of its database."
    return Table("Times behind the leader", header, "ll" + "r" * len(columns), rows, note)


def section(title: str, study: Study, experiment: Experiment, targets: Sequence[Target]) -> Section:
    """Return the ratios of both, and the known differences in method."""
    versions = ", ".join(_server(study, database) for database in study.versions)
    scales = [run.fact("workloads", experiment.workload, "scale") for run in experiment.runs]
    ours = caveats.some(str(scale or "not recorded") for scale in scales)
    paragraphs = [
        (
            f"Source: {study.source}. These are figures from other hardware and versions: compare "
            "the order and the ratios, not the numbers."
        ),
        (
            f"{study.testbed} Versions: {versions}. The scale that matches it is {study.scale}; "
            f"ours is {ours}. The known differences in method follow the table."
        ),
    ]
    tables = [_ratios(study, experiment, targets)]
    return Section(title, paragraphs, tables=tables, points=study.differences)
