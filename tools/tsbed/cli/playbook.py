"""`tsbed run`: the playbook, from any folder."""

import os
import sys

import typer

from tsbed import paths


def command(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    """Return the command line and the environment that run site.yml."""
    program = [sys.executable, "-m", "ansible.cli.playbook", str(paths.TREE / "site.yml")]
    environment = {
        "ANSIBLE_CONFIG": str(paths.TREE / "ansible.cfg"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    return [*program, *arguments], {**environment, **os.environ}


def run(context: typer.Context) -> None:
    """Run `ansible-playbook site.yml` with these arguments.

    \b
    Example: tsbed run -e db=clickhouse -e scale=smoke
    """
    line, environment = command(context.args)
    os.execve(line[0], line, environment)  # noqa: S606
