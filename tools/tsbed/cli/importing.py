"""`tsbed import-scits`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tsbed.importers import scits
from tsbed.importers.app_settings import AppSettings


class Use(StrEnum):
    """What SciTS was told on its command line."""

    READ = "read"
    WRITE = "write"


def import_scits(
    file: Annotated[Path, typer.Argument(help="A SciTS .config file.")],
    use: Annotated[
        Use, typer.Option("--as", case_sensitive=False, help="The file itself does not say.")
    ],
) -> None:
    """Print the workload that a SciTS configuration file describes.

    Its endpoints and logins are neither copied nor contacted.

    \b
    Example: tsbed import-scits App.config --as write > ingest.yml
    """
    typer.echo(scits.convert(AppSettings(file), writes=use is Use.WRITE), nl=False)
