"""`tsbed report` and `tsbed compare`. SciPy and the charts are imported only when they run."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tsbed import units
from tsbed.errors import TsbedError
from tsbed.workload.score import Weights, read_amount

EXIT_REGRESSED = 1


class Format(StrEnum):
    """What a report is written as."""

    HTML = "html"
    MD = "md"
    JSON = "json"
    TEXT = "text"


def _amounts(option: str, given: list[str] | None, example: str) -> dict[str, float]:
    """Read some NAME=N, each an option of its own or several in a comma list."""
    amounts = {}
    for pair in units.parse_list(",".join(given or [])):
        name, equals, amount = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise TsbedError(f"{option} '{pair}' is not NAME=N, such as {example}.")
        try:
            amounts[name] = read_amount(amount)
        except ValueError as error:
            raise TsbedError(f"{option} {name}: {error}") from None
    return amounts


def report(  # noqa: PLR0913 - its options
    runs: Annotated[list[Path], typer.Argument(help="Run folders; several go side by side.")],
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Where to write it. Default: report.html in the run; other formats are printed.",
        ),
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to write.")
    ] = Format.HTML,
    figures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each chart as SVG and PDF.")
    ] = None,
    *,
    weight: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=N",
            help=f"Score the costs, with a weight for: {', '.join(Weights.model_fields)}.",
        ),
    ] = None,
    difficulty: Annotated[
        list[str] | None,
        typer.Option(metavar="TARGET=N", help="Score the costs, with your own rating of a target."),
    ] = None,
) -> None:
    """Build the report from run folders.

    \b
    Examples:
      tsbed report results/first
      tsbed report results/before results/after --output both.html
      tsbed report results/first --format md --figures paper/figures
      tsbed report results/first --format text --weight network=0 --weight disk=3
    """
    from tsbed.analysis.scores import Choices  # noqa: PLC0415
    from tsbed.report import Report, save  # noqa: PLC0415

    if form is Format.HTML and not output:
        if len(runs) > 1:
            raise TsbedError("A report on several runs needs --output FILE.")
        output = runs[0] / "report.html"
    weights = _amounts("--weight", weight, "disk=2")
    built = Report(runs, Choices(weights, _amounts("--difficulty", difficulty, "influxdb=3")))
    text = {
        Format.HTML: built.html,
        Format.MD: built.markdown,
        Format.JSON: built.json,
        Format.TEXT: built.text,
    }[form]()
    if output:
        save(output, text)
    if figures:
        count = built.write_figures(figures)
        typer.echo(f"{count} charts, as SVG and PDF: {figures}", err=True)
    typer.echo(output or text.rstrip())


def _threshold(text: str) -> float:
    number = text.strip().removesuffix("%")
    try:
        percent = float(units.parse_number(number))
    except ValueError:
        percent = -1
    if not 0 <= percent < 100:
        raise TsbedError(f"--threshold '{text}' is not a percentage below 100, such as 5%.")
    if 0 < percent < 1 and "%" not in text:
        raise TsbedError(
            f"--threshold {text} is ambiguous. Write {100 * percent:g}% or {percent:g}%."
        )
    return percent / 100


def compare(
    first: Annotated[Path, typer.Argument(metavar="A", help="The run folder to compare with.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="The run folder to judge.")],
    threshold: Annotated[
        str, typer.Option(metavar="PERCENT", help="The change for the worse that is tolerated.")
    ] = "5%",
) -> None:
    """Show what changed between two runs.

    Exit 1: a whole interval lies beyond the threshold on the bad side, or a row is no longer
    verified. Exit 2: the runs cannot be compared, as with one repeat.

    \b
    Example: tsbed compare results/before results/after --threshold 10%
    """
    from tsbed.analysis import compare as comparing  # noqa: PLC0415
    from tsbed.analysis import compare_text, runs  # noqa: PLC0415

    tolerated = _threshold(threshold)
    old, new = runs.load(first), runs.load(second)
    result = comparing.compare(old, new, tolerated)
    typer.echo(compare_text.render(old, new, result))
    if result.obstacle:
        raise TsbedError(f"The runs cannot be compared: {result.obstacle}")
    if result.regressed:
        raise typer.Exit(EXIT_REGRESSED)
