"""One smoke run of all four databases, watched while it runs and read afterwards."""

import json
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest

import oracle
from testbed_runs import DATABASES, Playbook, our_processes
from tsbed.results import summary
from tsbed_dev import harness

POINTS = 9


def password():
    return (harness.STATE_DIR / "password").read_text()


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    harness.must(harness.playbook_command({"scale": "smoke"}, "playbooks/provision.yml"))
    run = Playbook(tmp_path_factory.mktemp("a smoke run"))
    run.together, run.command_lines = set(), set()

    def watch():
        ours = our_processes()
        servers = {name for line in ours.values() for name in re.findall(r"targets/(\w+)/", line)}
        run.together.add(frozenset(servers))
        run.command_lines.update(ours.values())
        return run.process.poll() is not None

    # Nothing listens at this proxy, so whatever tried to use it would fail.
    dead_proxy = dict.fromkeys(["http_proxy", "https_proxy", "all_proxy"], "http://127.0.0.1:9")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in dead_proxy.items():
            patch.setenv(name, value)
        for name in ("TERM", "no_proxy"):
            patch.delenv(name, raising=False)
        run.start(scale="smoke")
    run.wait_for(watch, pause=0.3)
    assert run.wait() == 0, run.output
    return run


def folders(smoke):
    return [(row, smoke.results / row["folder"]) for row in smoke.summary]


def test_every_row_is_verified(smoke):
    assert Counter((db, status) for db, _, status in smoke.statuses) == {
        (db, "verified"): POINTS for db in DATABASES
    }


def test_one_database_ran_at_a_time_and_nothing_is_left(smoke):
    assert smoke.together - {frozenset()} == {frozenset([db]) for db in DATABASES}
    assert our_processes() == {}
    assert list((harness.STATE_DIR / "data").glob("*/data")) == []


def test_provisioning_again_changed_nothing(smoke):
    assert "changed: " not in smoke.output


def test_the_output_shows_progress_and_ends_with_the_comparison(smoke):
    lines = smoke.output.splitlines()
    assert lines[-1] == f"Report: {smoke.results / 'report.html'}"
    assert re.search(r"^database +version +edition +syncs +compresses$", smoke.output, re.MULTILINE)
    assert re.search(r"^clickhouse +26\.11\S* +chdb-core +no +yes$", smoke.output, re.MULTILINE)
    assert "timescaledb, repeat 1 (turn 4 of 4)" in lines
    assert "skipping" not in smoke.output
    assert len(lines) < 120


def test_no_secret_is_in_the_output_a_command_line_or_the_run_folder(smoke):
    texts = [smoke.output, *smoke.command_lines]
    texts += [path.read_text() for path in smoke.results.rglob("*") if path.is_file()]
    assert [text for text in texts if password() in text] == []


def test_the_summary_follows_from_the_operations(smoke):
    for row, folder in folders(smoke):
        ops = oracle.read_csv(folder / "ops.csv")
        latencies = [float(op["latency_ms"]) for op in ops]
        figures = [float(row[f"latency_{name}_ms"]) for name in ("min", "p50", "p95", "p99", "max")]
        assert figures == pytest.approx(np.percentile(latencies, [0, 50, 95, 99, 100]))
        assert int(row["rows"]) == sum(int(op["rows"]) for op in ops)
        assert float(row["rows_per_s"]) == pytest.approx(int(row["rows"]) / float(row["seconds"]))
        assert int(row["server_memory_bytes"]) > 1_000_000
        if row["operation"] == "ingest":
            assert float(row["server_cpu_s"]) > 0
            assert min(int(row["size_bytes"]), int(row["bytes_sent"]) // 8) > 3 * int(row["rows"])


def test_all_were_asked_the_same_and_answered_as_an_independent_calculation_does(smoke):
    asked = defaultdict(list)
    for row, folder in folders(smoke):
        if row["operation"] != "ingest":
            dataset = json.loads((folder / "result.json").read_text())["spec"]["dataset"]
            for answer in oracle.read_answers(folder / "answers.jsonl"):
                oracle.assert_right(dataset, answer)
                asked[row["db"]].append(
                    [
                        answer.get(key)
                        for key in ("from_us", "to_us", "sensors", "bucket_us", "min", "max")
                    ]
                )
    assert len(asked["clickhouse"]) == 16
    assert list(asked.values()) == [asked["clickhouse"]] * len(DATABASES)


def test_glances_covers_every_point_each_second(smoke):
    for _, folder in folders(smoke):
        rows = oracle.read_csv(summary.turn_of(folder) / "glances-localhost.csv")
        stamps = [
            datetime.fromisoformat(row["timestamp"]).replace(tzinfo=UTC).timestamp() for row in rows
        ]
        for start_us, end_us in json.loads((folder / "result.json").read_text())["windows"]:
            assert stamps[0] <= start_us / 1e6
            assert stamps[-1] >= end_us / 1e6
        assert np.median(np.diff(stamps)) == 1
        assert {"cpu.iowait", "mem.cached", "memswap.used"} <= rows[0].keys()


def test_cold_queries_found_nothing_in_the_page_cache(smoke):
    cold = [
        json.loads((folder / "result.json").read_text())
        for row, folder in folders(smoke)
        if row["cache"] == "cold"
    ]
    assert [part["cached_bytes"] for result in cold for part in result["slices"]] == [0] * len(
        DATABASES
    )


def test_the_manifest_describes_the_live_servers(smoke):
    manifest = smoke.manifest
    assert manifest["format_version"] == 1
    assert manifest["workloads"]["scits"]["resolved"]["dataset"]["sensors"] == 50
    assert [warning for warning in manifest["warnings"] if "was busy" not in warning] == []
    for name, server in manifest["servers"].items():
        assert server["version"][0].isdigit()
        assert server["packages"]
        assert list((smoke.results / name).glob("*/config/*"))
        assert (smoke.results / name / "repeat-1" / "server.log").exists()
    live = manifest["servers"]["postgresql"]["live_settings"]
    assert live["shared_buffers"] != "128MB"
    assert Path(live["data_directory"]).is_relative_to(harness.TESTBED["storage_mount"])
    assert manifest["servers"]["timescaledb"]["compresses"] is False
