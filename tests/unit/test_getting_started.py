"""`tsbed init`, `tsbed doctor`, and what a machine that lacks something is told."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import typer
import yaml
from typer.testing import CliRunner

from tsbed import paths, requirements
from tsbed.cli import app
from tsbed.errors import TsbedError
from tsbed.plan import make_plan
from tsbed_dev import harness

HOST = {
    "system": "Ubuntu 24.04",
    "distribution": {"id": "ubuntu", "like": ["debian"], "version": "24.04"},
    "architecture": "x86_64",
    "avx2": True,
    "memory_mb": 4000,
    "path": "/opt/tsbed",
    "free_bytes": 10**10,
}


def tsbed(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.mark.parametrize("command", typer.main.get_command(app).commands)
def test_every_help_has_an_example(command):
    assert re.search(rf"Examples?:\s+tsbed {command}\b", tsbed(command, "--help").stdout)


def test_version():
    assert re.fullmatch(r"tsbed \d+\.\d+\.\d+\n", tsbed("--version").stdout)


@pytest.mark.parametrize(("scale", "rows"), [("smoke", 78e3), (None, 1872e3), ("full", 120.96e6)])
def test_the_starter_workload_plans_at_every_scale(tmp_path, scale, rows):
    tsbed("init", tmp_path / "my lab")
    plan = make_plan({"workload": str(tmp_path / "my lab" / "workload.yml"), "scale": scale})
    assert plan.workloads[0].workload.dataset.rows == rows


def test_the_starter_inventory_is_this_machine_as_the_default_one_is(tmp_path):
    tsbed("init", tmp_path)
    program = Path(sys.executable).with_name("ansible-inventory")
    starter, default = (
        json.loads(harness.must([program, "--list", "-i", inventory]))
        for inventory in (tmp_path / "hosts.yml", "inventory/local")
    )
    assert starter["servers"] == starter["clients"] == {"hosts": ["localhost"]}
    assert starter["_meta"]["hostvars"] == default["_meta"]["hostvars"]


def test_the_starter_inventorys_comments_work_when_taken_in():
    text = (paths.TEMPLATES / "init" / "hosts.yml").read_text()
    inventory = yaml.safe_load(re.sub(r"(?m)^ +localhost.*|(?<=^    )# (?=[a-z ])", "", text))
    assert [*inventory["servers"]["hosts"], *inventory["clients"]["hosts"]] == ["m1", "m2"]
    [target] = make_plan(inventory["all"]["vars"] | {"db": "postgresql@async"}).targets
    assert target["settings"]["synchronous_commit"] == "off"


def test_init_writes_nothing_if_one_of_its_files_is_there(tmp_path):
    (tmp_path / "workload.yml").write_text("mine")
    with pytest.raises(TsbedError, match=r"workload\.yml\. Nothing was written"):
        tsbed("init", tmp_path)
    with pytest.raises(TsbedError, match="File exists"):
        tsbed("init", tmp_path / "workload.yml")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("workload.yml", "mine")
    ]


@pytest.fixture
def user(monkeypatch, tmp_path):
    """Not root, and with only the programs in the folder that this returns."""
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(os, "execve", lambda *_: print("started"))
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def test_a_run_without_root_gets_one_sentence(user):
    with pytest.raises(TsbedError, match=r"^[^.]*install sudo, or run this as root\.$"):
        tsbed("run", "-e", "db=timescale")
    script(user / "sudo", "exit 1")
    with pytest.raises(TsbedError, match=r"^[^.]*add -K[^.]*\.$"):
        tsbed("run")
    script(user / "sudo", "exit 0")
    assert tsbed("run").stdout == "started\n"


@pytest.mark.usefixtures("user")
@pytest.mark.parametrize(
    "arguments", ["-i lab", "--inventory=lab", "-vK", "--list-tasks", "-e ansible_become=false"]
)
def test_a_run_that_may_not_need_root_here_is_started(arguments):
    assert tsbed("run", *arguments.split()).stdout == "started\n"


@pytest.mark.usefixtures("user")
def test_doctor_names_what_is_missing_with_its_remedy():
    result = tsbed("doctor")
    assert result.exit_code == 1
    assert re.search(r"missing +root\n.*install sudo", result.stdout)
    assert re.search(r"note +ssh.*\n +apt install openssh-client", result.stdout)
    assert "MB of memory" in result.stdout


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        ({"distribution": HOST["distribution"] | {"version": "20.04"}}, "or a later one"),
        ({"memory_mb": 900}, "Use a larger machine"),
        ({"avx2": False}, "source=packages"),
        ({"free_bytes": 10**9}, "Free 3.00 GB"),
    ],
)
def test_doctor_judges_the_machine(change, remedy):
    [unmet] = [finding for finding in requirements.machine(HOST | change) if not finding.met]
    assert remedy in unmet.remedy


def test_a_keyring_that_ends_at_debian_11_is_too_old(tmp_path):
    old = tmp_path / "keyring.gpg"
    old.write_bytes(b"\xb4\x49Debian Archive Automatic Signing Key (11/bullseye)")
    assert not requirements.keyring(old).met
    assert requirements.keyring().met


def test_setup_gives_a_remedy_for_a_python_that_is_too_old(tmp_path):
    shutil.copytree(paths.TREE / "scripts", tmp_path / "scripts")
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    for name in ("dirname", "cat", "cksum", "grep"):
        (tmp_path / name).symlink_to(shutil.which(name))
    as_3_10 = "import sys; sys.version_info = (3, 10, 12); exec(sys.argv[2])"
    script(tmp_path / "python3", f'exec "{sys.executable}" -c "{as_3_10}" "$@"')
    done = harness.run(
        [tmp_path / "scripts/setup", "control"], PATH=str(tmp_path), PYTHON="python3"
    )
    assert done.returncode == 1
    assert done.stdout.startswith("tsbed needs Python 3.11")
    assert "python3.11-venv" in done.stdout
