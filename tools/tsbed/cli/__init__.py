"""The `tsbed` command."""

import signal
import sys
from typing import Annotated

import typer

from tsbed import __version__
from tsbed.cli import doctor, importing, init, planning, playbook, reporting, tune
from tsbed.errors import TsbedError

EXIT_REFUSED = 2
_PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(context_settings=_PASS_THROUGH)(playbook.run)
app.command(context_settings=_PASS_THROUGH)(playbook.rerun)
app.command()(planning.plan)
app.command()(planning.dataset)
app.command()(tune.tune)
app.command()(reporting.report)
app.command()(reporting.compare)
app.command()(init.init)
app.command()(doctor.doctor)
app.command()(importing.import_scits)


def _print_version(wanted: bool) -> None:  # noqa: FBT001
    if wanted:
        typer.echo(f"tsbed {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    *,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Benchmark time-series databases, with every number verified.

    \b
    Examples:
      tsbed doctor
      tsbed init lab
      tsbed plan scits --scale paper
      tsbed run -e db=clickhouse,postgresql -e scale=smoke
      tsbed report results/before results/after --output both.html
    """


def main() -> None:
    """Run the command line. A refusal is one sentence and exit status 2."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        app(prog_name="tsbed")
    except TsbedError as error:
        typer.echo(str(error), err=True)
        sys.exit(EXIT_REFUSED)
