"""`tsbed tune`."""

import json
from typing import Annotated

import typer

from tsbed import tuning
from tsbed.errors import TsbedError, suggest
from tsbed.tuning.machine import DbSize, DbType, Machine, Storage


def tune(  # noqa: PLR0913
    *,
    rules: Annotated[str, typer.Option(help=", ".join(tuning.RULES))] = "pgtune",
    memory_mb: Annotated[int, typer.Option(min=16, max=1 << 40, help="Memory in MiB.")],
    cpus: Annotated[int, typer.Option(min=1, max=1 << 16)],
    pg_version: Annotated[int, typer.Option(min=10, help="PostgreSQL's major version.")],
    db_type: Annotated[DbType, typer.Option(help="For pgtune.")] = "mixed",
    storage: Annotated[Storage, typer.Option(help="For pgtune.")] = "ssd",
    connections: Annotated[int | None, typer.Option(min=1, max=1 << 18)] = None,
    db_size: Annotated[DbSize, typer.Option(help="Against memory, for pgtune.")] = "mid_ram",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Print a rule set's PostgreSQL settings for a machine.

    \b
    Example: tsbed tune --rules pgtune --memory-mb 32768 --cpus 8 --pg-version 17
    """
    if rules not in tuning.RULES:
        raise TsbedError(f"Unknown rules '{rules}'. {suggest(rules, tuning.RULES)}")
    machine = Machine(memory_mb, cpus, pg_version, db_type, storage, connections, db_size)
    settings = tuning.RULES[rules](machine)
    lines = [f"{name} = {value}" for name, value in settings.items()]
    typer.echo(json.dumps(settings, indent=1) if as_json else "\n".join(lines))
