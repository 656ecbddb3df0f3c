"""`tsbed report` and `tsbed compare`. SciPy and the charts are imported only when they run."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tsbed import units
from tsbed.errors import TsbedError

EXIT_REGRESSED = 1


class Format(StrEnum):
    """What a report is written as."""

    HTML = "html"
    MD = "md"
    JSON = "json"


def report(
    runs: Annotated[list[Path], typer.Argument(help="Run folders; several go side by side.")],
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Where to write it. Default: report.html in the run; md and json are printed.",
        ),
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to write.")
    ] = Format.HTML,
    figures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each chart as SVG and PDF.")
    ] = None,
) -> None:
    """Build the report from run folders.

    \b
    Examples:
      tsbed report results/first
      tsbed report results/before results/after --output both.html
      tsbed report results/first --format md --figures paper/figures
    """
    from tsbed.report import Report, save  # noqa: PLC0415

    if form is Format.HTML and not output:
        if len(runs) > 1:
            raise TsbedError("A report on several runs needs --output FILE.")
        output = runs[0] / "report.html"
    built = Report(runs)
    text = {Format.HTML: built.html, Format.MD: built.markdown, Format.JSON: built.json}[form]()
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
