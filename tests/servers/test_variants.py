"""Users' own statements, rollups, UDP and errors in mid-reply, on the real servers."""

import os
import signal
import subprocess
import time

import pytest
import yaml
from ansible.module_utils.tsbed_host import processes

from testbed_runs import provision
from tsbed import paths
from tsbed_dev import harness
from workload_runs import WorkloadRun

ROLLUPS = ["clickhouse@long-range", "influxdb@long-range", "timescaledb@long-range"]
DATASET = {"sensors": 6, "interval": "1m", "span": "6h", "values": "sine"}
EXAMPLE = yaml.safe_load((paths.TREE / "examples" / "own-queries.yml").read_text())
TREND, MEDIAN = (step["query"] | {"runs": 3} for step in EXAMPLE["steps"])


@pytest.fixture(scope="module")
def variants():
    provision(*ROLLUPS, "influxdb@udp")


@pytest.fixture(scope="class", params=ROLLUPS)
def server(request, variants):  # noqa: ARG001
    with harness.serving(request.param) as running:
        yield running


class TestLongRange:
    def test_a_rollup_gives_the_answers_of_the_rows_or_the_reason_why_not(self, tsbench, server):
        rolled = {"rollup": True, "window": "3h", "bucket": "1h"}
        mix = [
            {"name": function, "type": "downsample", "function": function, "sensors": 2, **rolled}
            for function in ("avg", "min", "max", "sum", "count")
        ]
        mix.append({"type": "out_of_range", "min": 35, "max": 62, **rolled})
        run = WorkloadRun(
            tsbench,
            server,
            DATASET,
            write={"ingest": {"clients": 2, "batch_size": 77}},
            read={"query": {"mix": mix, "runs": 18}},
            fine={"query": {"type": "downsample", **rolled, "bucket": "20m"}},
        )
        target = harness.target_of(server)
        lacks = target["statements"]["rollup"].get("lacks")
        if reasons := lacks and tsbench.execute(target, lacks):
            outcome = ("unsupported", *reasons[0].values())
            assert run.unverified == {"read": outcome, "fine": outcome}
            return
        reason = "the query's bucket is no multiple of the rollup's 1800 s"
        assert run.unverified == {"fine": ("unsupported", reason)}
        run.assert_right("read")
        assert all("sensor_rollup" in answer["statement"] for answer in run.answers["read"])

    def test_own_statements_are_checked_where_they_can_be(self, tsbench, server):
        run = WorkloadRun(
            tsbench,
            server,
            DATASET,
            trend={"query": TREND},
            median={"query": MEDIAN},
            other={"query": TREND | {"same_as": TREND["same_as"] | {"bucket": "20m"}}},
        )
        stated = server.facts["connection"]["driver"] in MEDIAN["statements"]
        assert {name: status for name, (status, _) in run.unverified.items()} == {
            "median": "unchecked" if stated else "unsupported",
            "other": "wrong",
        }
        assert all(answer["row_count"] == 39 for answer in run.answers["trend"])
        assert all(20 < answer["rows"][0][0] < 80 for answer in run.answers.get("median", []))


def test_errors_after_the_start_of_a_real_reply_fail_the_point(tsbench, variants):  # noqa: ARG001
    with harness.serving("clickhouse@long-range") as server:
        throwing = (
            "SELECT throwIf(number = 500, 'late') FROM numbers(999) SETTINGS max_block_size = 9"
        )
        query = {"type": "custom", "statements": {"clickhouse": throwing}, "cache": "cold"}
        run = WorkloadRun(tsbench, server, DATASET, thrown={"query": query})
        assert run.results["thrown"]["status"] == "failed"
        assert "late" in run.results["thrown"]["message"]
    with harness.serving("influxdb@long-range") as server:
        point = {"target": harness.target_of(server), "dataset": harness.dataset(5, 10)}
        tsbench.run(point | harness.load(50, 1, 50))
        # An integer field of the same name makes it drop our floats.
        tsbench.execute(
            point["target"],
            "SELECT count(value) AS value INTO counted FROM sensor_data WHERE time < 1650000000s"
            " GROUP BY time(1m) fill(none)",
            "DROP MEASUREMENT sensor_data",
            "SELECT value INTO sensor_data FROM counted",
        )
        result = tsbench.run(point | harness.load(50, 1, 50) | {"table": {}})
        assert (result["status"], "partial write" in result["message"]) == ("failed", True)


def test_rows_lost_over_udp_are_counted_and_no_other_fault_passes(tsbench, variants):  # noqa: ARG001
    with harness.serving("influxdb@udp") as server:
        target = harness.target_of(server)
        point = {"target": target, "dataset": harness.dataset(5, 20_000), "lossy": True}
        whole = tsbench.run(point | harness.load(500, 1, 5, rate=1000))
        assert (whole["status"], whole.get("rows_lost")) == ("verified", None)
        assert whole["groups"][0]["bytes_sent"] > 500 * 40

        # While the server is frozen, its socket's buffer overflows.
        progress = tsbench.folder / "progress.json"
        progress.unlink()
        command = tsbench.command(point | harness.load(100_000, 1, 100, rate=25_000))
        with subprocess.Popen(command):
            assert processes.wait_until(
                lambda: progress.exists() and "writing" in progress.read_text(), 60
            )
            os.kill(server.manager.server().pid, signal.SIGSTOP)
            time.sleep(1)
            os.kill(server.manager.server().pid, signal.SIGCONT)
        result = tsbench.result()
        assert result["status"] == "verified", result["message"]
        assert 0 < result["rows_lost"] == 100_000 - result["digest"]["stored"]["rows"]

        check = point | {"table": {"rows": 100_000}}
        assert tsbench.run(check | {"lossy": False})["status"] == "wrong"
        other = tsbench.run(check | {"dataset": point["dataset"] | {"seed": 2}})
        assert (other["status"], "not sent" in other["message"]) == ("wrong", True)


HIGHEST = {
    "iotdb": "SELECT max_value(:sensors) FROM root.tsbed.* WHERE time >= :from AND time <= :to",
    "mariadb": "SELECT max(value) FROM sensor_data "
    "WHERE time BETWEEN :from AND :to AND sensor_id IN (:sensors)",
    "mongodb": '{"aggregate": "sensor_data", "cursor": {}, "pipeline": [{"$match": '
    '{"time": {"$gte": :from, "$lte": :to}, "sensor_id": {"$in": [:sensors]}}}, '
    '{"$group": {"_id": 0, "max": {"$max": "$value"}}}, {"$project": {"_id": 0}}]}',
}


@pytest.mark.slow
@pytest.mark.parametrize("name", HIGHEST)
def test_the_other_databases_spell_the_placeholders_too(tsbench, name):
    provision(name)
    same_as = {"type": "aggregate", "function": "max", "window": "1h"}
    with harness.serving(name) as server:
        query = {"type": "custom", "statements": HIGHEST, "same_as": same_as, "runs": 3}
        run = WorkloadRun(tsbench, server, DATASET, highest={"query": query})
    assert not run.unverified
    assert [answer["row_count"] for answer in run.answers["highest"]] == [1, 1, 1]
