"""`tsbed run` and `tsbed rerun`: the playbook, from any folder."""

import itertools
import json
import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from tsbed import paths, requirements
from tsbed.errors import TsbedError
from tsbed.rerun import extra_vars

# Options that name other hosts, another way to become root, or nothing to be done as root.
_OWN_ARRANGEMENT = re.compile(r"-[vbDk]*[iK]|--(inv|list|syntax|version)|.*become|-h$")


def _kept_whole(variables: str) -> str:
    """Return one `name=value` so that Ansible does not cut it at a space or trip on a quote."""
    match = re.fullmatch(r"(\w+)=([^'\"].*)", variables.strip())
    if match and re.search(r"[\s'\"]", match[2]) and not re.search(r"\s\w+=", match[2]):
        return json.dumps({match[1]: match[2]})
    return variables


def _refuse_without_root(arguments: list[str]) -> None:
    """Stop a run on this machine that cannot get root. Other hosts are the playbook's to ask."""
    arranged = any(map(_OWN_ARRANGEMENT.match, arguments)) or any(
        name.startswith(("ANSIBLE_INVENTORY", "ANSIBLE_BECOME")) for name in os.environ
    )
    if not arranged and not (root := requirements.root()).met:
        raise TsbedError(root.remedy)


def _become_playbook(arguments: list[str]) -> None:
    _refuse_without_root(arguments)
    arguments = [
        _kept_whole(argument) if before in {"-e", "--extra-vars"} else argument
        for before, argument in itertools.pairwise(["", *arguments])
    ]
    program = [sys.executable, "-m", "ansible.cli.playbook", str(paths.TREE / "site.yml")]
    # Nothing is written beside the playbooks, which may lie in site-packages.
    ours = {"ANSIBLE_CONFIG": str(paths.TREE / "ansible.cfg"), "PYTHONDONTWRITEBYTECODE": "1"}
    os.execve(sys.executable, [*program, *arguments], os.environ | ours)  # noqa: S606


def run(context: typer.Context) -> None:
    """Run `ansible-playbook site.yml` with these arguments.

    \b
    Examples:
      tsbed run -e db=clickhouse -e scale=smoke
      tsbed run -i lab/hosts.yml -e workload=lab/workload.yml -K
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
