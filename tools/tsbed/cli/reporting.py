"""`tsbed report`."""

from pathlib import Path
from typing import Annotated

import typer

from tsbed.errors import TsbedError


def report(
    runs: Annotated[list[Path], typer.Argument(help="Run folders.")],
    output: Annotated[Path | None, typer.Option(help="Where to write it.")] = None,
) -> None:
    """Rebuild report.html from run folders.

    \b
    Example: tsbed report results/before results/after --output both.html
    """
    from tsbed.report import write_html  # noqa: PLC0415

    if len(runs) > 1 and not output:
        raise TsbedError("A report on several runs needs --output FILE.")
    output = output or runs[0] / "report.html"
    write_html(runs, output)
    typer.echo(output)
