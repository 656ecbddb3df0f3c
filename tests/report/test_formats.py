"""Run folders of released formats. Each is a real run, and every later version must read it."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tsbed import rerun
from tsbed.plan import make_plan
from tsbed.results import manifest
from tsbed_dev import harness

TSBED = Path(sys.executable).with_name("tsbed")
FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMATS = range(1, manifest.FORMAT_VERSION + 1)


@pytest.fixture(params=FORMATS)
def stored(request, tmp_path):
    return shutil.copytree(FIXTURES / f"format-{request.param}", tmp_path / "stored")


def test_it_is_reported_whole(stored):
    findings = json.loads(harness.must([TSBED, "report", stored, "--format", "json"]))
    [workload] = findings["workloads"]
    assert [target["db"] for target in findings["targets"]] == ["clickhouse", "postgresql"]
    assert [(point["step"], len(point["entries"])) for point in workload["points"]] == [
        ("scaling", 2),
        ("q1", 2),
    ]
    assert all(point["interval"] for point in workload["points"])
    harness.must([TSBED, "report", stored])
    assert "<svg" in (stored / "report.html").read_text()


def test_it_is_compared_and_can_be_run_again(stored):
    assert "scaling" in harness.must([TSBED, "compare", stored, stored])
    then, now = manifest.read(stored), make_plan(rerun.variables(stored)).substance()
    stored_one, planned = then["workloads"]["scits"], now["workloads"]["scits"]
    for key in ("dataset", "steps"):
        assert planned["resolved"][key] == stored_one["resolved"][key]
    assert (planned["points"], planned["repeats"]) == (stored_one["points"], stored_one["repeats"])
