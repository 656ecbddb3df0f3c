"""`tsbed run` and `tsbed rerun`: the playbook, from any folder."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from tsbed import paths
from tsbed.rerun import extra_vars


def _become_playbook(arguments: list[str]) -> None:
    program = [sys.executable, "-m", "ansible.cli.playbook", str(paths.TREE / "site.yml")]
    # Nothing is written beside the playbooks, which may lie in site-packages.
    ours = {"ANSIBLE_CONFIG": str(paths.TREE / "ansible.cfg"), "PYTHONDONTWRITEBYTECODE": "1"}
    os.execve(sys.executable, [*program, *arguments], os.environ | ours)  # noqa: S606


def run(context: typer.Context) -> None:
    """Run `ansible-playbook site.yml` with these arguments.

    \b
    Example: tsbed run -e db=clickhouse -e scale=smoke
    """
    _become_playbook(context.args)


def rerun(
    context: typer.Context, run: Annotated[Path, typer.Argument(help="A run folder.")]
) -> None:
    """Repeat a run: the same rows, queries, variants and settings.

    Further arguments go to ansible-playbook. What could not be matched is named at the end.

    \b
    Example: tsbed rerun results/20261225T093657Z -i inventory/lab
    """
    _become_playbook(["-e", extra_vars(run), *context.args])
