import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tsbed import cores, tuning
from tsbed.cli import app
from tsbed.errors import TsbedError

CASES = json.loads((Path(__file__).parents[1] / "fixtures" / "tuning.json").read_text())["cases"]
WORKERS = "timescaledb.max_background_workers"


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_tune_prints_what_the_upstream_tool_does(case):
    options = [f"--{key.replace('_', '-')}={value}" for key, value in case["input"].items()]
    result = CliRunner().invoke(app, ["tune", "--rules", case["rules"], *options, "--json"])
    assert json.loads(result.stdout) == case["expected"]


def for_host(rules="pgtune", **changes):
    host = {"memory_mb": 31976, "cpus": 8, "storage": "hdd", "pg_version": 17, "clients": 48}
    use = {"shared": False, "features": ["lz4"], "extension_workers": {}}
    return tuning.for_host(rules, **(host | use | changes))


def test_the_papers_host_gets_the_papers_figures():
    settings = for_host("timescaledb-tune-2021")
    assert settings["shared_buffers"] == "7994MB"
    assert settings["maintenance_work_mem"] == "2047MB"
    assert settings["max_parallel_workers"] == "8"
    assert WORKERS not in settings


def test_a_shared_host_keeps_a_quarter_for_the_client():
    assert for_host(memory_mb=16384, shared=True)["shared_buffers"] == "3GB"


def test_every_client_gets_a_connection_even_on_stock_settings():
    assert for_host(clients=200)["max_connections"] == "210"
    assert for_host("none", clients=200) == {"max_connections": "210"}
    assert for_host("none") == {}


def test_an_extension_gets_worker_slots():
    settings = for_host(extension_workers={WORKERS: 8})
    assert (settings[WORKERS], settings["max_worker_processes"]) == ("8", "19")


def test_features_that_a_build_lacks_are_not_asked_for():
    settings = for_host(pg_version=18, features=[])
    assert (settings["wal_compression"], settings["io_method"]) == ("on", "worker")
    assert for_host()["wal_compression"] == "lz4"


def test_cores_are_split_whole_and_only_when_there_are_some_to_spare():
    threads = [[core, core + 4] for core in range(4)]
    assert cores.split(threads, "auto") == {"server": [0, 1, 2, 4, 5, 6], "client": [3, 7]}
    assert cores.split(threads[:3], "auto") == {"server": [], "client": []}
    assert cores.split([[0], [1]], "1") == {"server": [0], "client": [1]}
    with pytest.raises(TsbedError, match="from 0 to 1"):
        cores.split([[0], [1]], 2)
