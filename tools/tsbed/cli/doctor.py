"""`tsbed doctor`."""

import typer

from tsbed import requirements

EXIT_MISSING = 1


def doctor() -> None:
    """Say what this machine lacks for a run, and how to get it.

    Nothing is changed. Exit 1: the default run cannot work here. Other hosts are checked by
    `tsbed run -i INVENTORY --check`.

    \b
    Example: tsbed doctor && tsbed run -e scale=smoke
    """
    findings = list(requirements.survey())
    for finding in findings:
        word = "ok" if finding.met else "missing" if finding.required else "note"
        typer.echo(f"{word:9}{finding.subject}")
        if not finding.met:
            typer.echo(f"{'':9}{finding.remedy}")
    if any(finding.required and not finding.met for finding in findings):
        raise typer.Exit(EXIT_MISSING)
    typer.echo("A run installs the rest by itself.")
