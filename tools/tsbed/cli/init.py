"""`tsbed init`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from tsbed import paths
from tsbed.errors import TsbedError


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Created if it is not there.")],
) -> None:
    """Write a commented inventory and workload to start from.

    No file is overwritten.

    \b
    Example: tsbed init lab
    """
    starters = {folder / path.name: path for path in sorted((paths.TEMPLATES / "init").iterdir())}
    if taken := [str(path) for path in starters if os.path.lexists(path)]:
        raise TsbedError(
            f"Already there: {', '.join(taken)}. Nothing was written. Name another folder."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, starter in starters.items():
            with path.open("xb") as file:
                file.write(starter.read_bytes())
    except OSError as error:
        raise TsbedError(f"{error.filename}: {error.strerror}. Name another folder.") from None
    typer.echo(
        f"Wrote {' and '.join(map(str, starters))}. Edit them, then:\n"
        f"  cd {shlex.quote(str(folder))}\n"
        "  tsbed plan workload.yml\n"
        "  tsbed run -i hosts.yml -e workload=workload.yml"
    )
