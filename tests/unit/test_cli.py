import sys
from pathlib import Path

import pytest

import oracle
from tsbed_dev import harness

TSBED = Path(sys.executable).with_name("tsbed")
TINY = """\
version: 1
dataset: {sensors: 7, start: 2022-01-01, interval: 45s, span: 10m}
steps: [{name: load, ingest: {batch_size: 10}}]
"""


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("a cache"))


@pytest.mark.parametrize("seed", [1, 2**63 - 1])
def test_dataset_prints_the_documented_rows(workload_file, cache, seed):
    done = harness.run(
        [TSBED, "dataset", workload_file(TINY), "--seed", seed], XDG_CACHE_HOME=cache
    )
    assert done.stdout.splitlines() == ["ts_us,sensor_id,value"] + [
        f"{harness.START_US + tick * 45_000_000},{sensor},{oracle.value(seed, sensor, tick)}"
        for tick in range(14)
        for sensor in range(7)
    ]


def test_dataset_ends_quietly_when_its_reader_does(cache):
    pipeline = 'set -o pipefail; "$0" dataset scits --scale paper | head -2'
    done = harness.run(["bash", "-c", pipeline, TSBED], XDG_CACHE_HOME=cache)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 2)


def test_plan_gives_points_rows_disk_and_time():
    output = harness.must([TSBED, "plan", "scits", "--scale", "paper"])
    for part in (
        "21 points",
        "2,880,000,000 rows",
        "clients=48,batch_size=20000",
        "296 GB",
        "Roughly",
    ):
        assert part in output


def test_a_bad_workload_exits_2_with_one_line(workload_file):
    path = workload_file(TINY.replace("batch_size", "batchsize"))
    done = harness.run([TSBED, "plan", path])
    assert done.returncode == 2
    assert (
        done.stdout
        == f"{path}:3: unknown key 'batchsize' in step 'load'. Did you mean 'batch_size'?\n"
    )
