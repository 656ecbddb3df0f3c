"""The verdicts as plain text, to follow the table of figures that ends a run."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

from tsbed.analysis import caveats
from tsbed.analysis.findings import Findings
from tsbed.report import costs, rulings, wording
from tsbed.report.document import Ruling
from tsbed.results import table

WIDTH = 100
HANGING = "    "
MOST_RULINGS = 12


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        table.printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=HANGING,
        break_on_hyphens=False,
    )


def _ruling(ruling: Ruling) -> str:
    lines = [_wrapped(f"{ruling.question}; {ruling.context}")]
    for each in ruling.statements:
        verdict = each.verdict.upper() if each.tone == "bad" else each.verdict
        first, *rest = f"{each.target.label}: {verdict}. {each.text}".split("\n")
        lines += [_wrapped(first, "  "), *(_wrapped(line, HANGING) for line in rest)]
    return "\n".join(lines)


def _scores(found: Findings) -> Iterator[str]:
    lines = []
    reserved: dict[str, list[str]] = defaultdict(list)
    for experiment, scorings in found.scorings.items():
        for scoring in scorings:
            texts = {entry.cell.target: costs.score(entry) for entry in scoring.entries}
            name = found.prefix(experiment) + wording.point_in_step(experiment, scoring.place)
            lines.append([name, *(texts.get(target, "not run") for target in found.targets)])
            reserved[costs.reservations(scoring)].append(name)
    if lines:
        names = table.headings([target.label for target in found.targets])
        notes = ["Scores weigh the costs, from 0 to 100; higher is better."]
        notes += [_wrapped(f"{caveats.some(own)}: {why}") for why, own in reserved.items() if why]
        yield table.render(table.grid(["score", *names], lines, text_columns=1), *notes)


def _paragraphs(found: Findings) -> Iterator[str]:
    ruled = rulings.of_findings(found)
    yield from map(_ruling, ruled[:MOST_RULINGS])
    if rest := ruled[MOST_RULINGS:]:
        yield f"{len(rest):,} more loads are in `tsbed report --format json`."
    yield from _scores(found)
    for caveat in caveats.of_agreements([one for own in found.agreements.values() for one in own]):
        lines = (_wrapped(line, "  ") for line in caveat.text.splitlines())
        yield "\n".join([f"{caveat.title}:", *lines])


def text(found: Findings) -> str:
    """Return each run's table of figures; the verdicts follow the last."""
    tables = []
    for run in found.runs:
        loads = [load[:3] for e in found.experiments if run in e.runs for load in e.loads[:1]]
        verdicts = _paragraphs(found) if run is found.runs[-1] else ()
        tables.append(table.comparison(run.manifest, run.rows, verdicts, loads))
    return "\n\n".join(tables)
