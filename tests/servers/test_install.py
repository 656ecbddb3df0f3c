"""An installed tsbed, far from the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

import oracle
from tsbed import paths
from tsbed_dev import harness

pytestmark = pytest.mark.slow


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def wheel(folder):
    harness.must([sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, paths.TREE])
    [built] = folder.glob("*.whl")
    folders = {part for name in zipfile.ZipFile(built).namelist() for part in name.split("/")}
    assert not folders & {"fuzz", "tests", "build", "tsbed_dev"}
    return built


def repository(_):
    """pip clones it, so this is the last commit."""
    return f"git+{paths.TREE.as_uri()}"


@pytest.fixture(params=[wheel, repository])
def environment(request, tmp_path, monkeypatch):
    for name in ("PYTHONPATH", "ANSIBLE_CONFIG", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    folder = tmp_path / "venv"
    harness.must([sys.executable, "-m", "venv", folder])
    harness.must([folder / "bin" / "pip", "install", "--quiet", request.param(tmp_path)])
    return folder


def test_the_main_job_runs_in_an_empty_folder_and_leaves_the_package_alone(environment, tmp_path):
    before = snapshot(environment)
    work = tmp_path / "my work"
    work.mkdir()

    def tsbed(*arguments):
        done = subprocess.run(
            [environment / "bin" / "tsbed", *arguments],
            cwd=work,
            env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    tsbed("doctor")
    tsbed("init", "my lab")
    assert len(tsbed("dataset", "scits", "--scale", "smoke").splitlines()) == 1 + 78_000
    choices = harness.TESTBED | {"db": "influxdb", "scale": "smoke", "steps": "last-hour"}
    choices |= {"workload": "my lab/workload.yml", "run_id": "first"}
    tsbed(
        "run", "-i", "my lab/hosts.yml", *(a for c in choices.items() for a in ("-e", "=".join(c)))
    )
    [row] = oracle.read_csv(work / "results" / "first" / "summary.csv")
    assert (row["step"], row["status"]) == ("last-hour", "verified")
    assert (work / "results" / "first" / "report.html").is_file()
    assert snapshot(environment) == before
