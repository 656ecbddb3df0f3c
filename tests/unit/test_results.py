import json
import re
import statistics
import sys
import tracemalloc

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tsbed import rerun
from tsbed.errors import TsbedError
from tsbed.results import counters, differences, manifest, operations, run, summary, table

HEADER = "operation,client,index,start_us,latency_ms,service_ms,rows,outcome,warmup\n"
SERVER = {"settings": {"work_mem": "{{ 1 + 1 }}"}, "packages": {"pg": "17"}}
TESTBED = {"hosts": {}, "servers": {"postgresql": SERVER}, "variables": {"db_password": "hunter2"}}


@given(st.lists(st.floats(0.001, 1e6), min_size=1, max_size=50))
def test_percentiles_are_ordered_and_linear(samples):
    tally = operations.Tally()
    tally.latencies.extend(samples)
    tally.services.extend(samples)
    columns = tally.columns()
    figures = [columns[f"latency_{name}_ms"] for name in ("min", "p50", "p95", "p99", "max")]
    assert figures == sorted(figures)
    assert figures[1] == pytest.approx(statistics.median(samples))
    if len(samples) > 1:
        assert figures[2] == pytest.approx(
            statistics.quantiles(samples, n=20, method="inclusive")[-1]
        )


def test_a_million_operations_are_summarised_in_little_memory(tmp_path):
    path = tmp_path / "ops.csv"
    path.write_text(HEADER + "ingest,0,0,1,2.5,2.5,10,ok,0\n" * 1_000_001)
    tally = operations.tally(path)["ingest"]
    tracemalloc.start()
    columns = tally.columns()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (columns["rows"], columns["latency_p99_ms"]) == (10_000_010, 2.5)
    assert peak + sys.getsizeof(tally.latencies) + sys.getsizeof(tally.services) < 30_000_000


def test_counters_come_from_the_samples_around_a_window(tmp_path):
    meter = tmp_path / "meter.csv"
    samples = [
        (100, 1, 1.0, 5),
        (200, 1, 1.5, 9),
        (300, 1, 4.0, 7),
        (400, 1, 4.5, 99),
        (500, 2, 0.1, 3),
        (600, 2, 0.3, 4),
    ]
    meter.write_text("header\n" + "".join(f"{t},{p},{c},{m}\n" for t, p, c, m in samples) + "700,2")
    windows = {
        "one": [[110, 240]],
        "restart": [[400, 420]],
        "two": [[260, 270], [470, 480]],
        "late": [[560, 900]],
    }
    assert counters.per_point(meter, windows, shift_us=50) == {
        "one": {"server_cpu_s": 3.0, "server_memory_bytes": 9},
        "two": {"server_cpu_s": pytest.approx(0.7), "server_memory_bytes": 99},
    }


@pytest.fixture
def start(tmp_path):
    def open_run(**changes):
        variables = {"results_dir": tmp_path, "run_id": "r", **changes}
        return run.open_run(run.request(variables), TESTBED)

    return open_run


@pytest.fixture
def opened(start):
    folder, [turn], _ = start(db="pg", scale="smoke", steps="batching,scaling,q1", seed=5)
    turn.note(repeat=1)
    return folder, turn


def finish(turn, position, lines, status="verified"):
    fetched = turn.work / "fetched"
    fetched.mkdir(exist_ok=True)
    (fetched / "ops.csv").write_text(HEADER + lines)
    group = dict.fromkeys(["client_cpu_s", "client_share", "bytes_sent", "bytes_received"], 0)
    group |= {"seconds": 2, "end_us": 9, "client_bound": False}
    turn.add_slice(
        position, fetched, {"status": status, "message": "", "start_us": 1, "groups": [group]}
    )
    turn.finish(position)
    summary.rebuild(turn.run)
    return summary.read(turn.run)[-1]


def test_warm_up_is_left_out_of_the_statistics(opened):
    row = finish(opened[1], 0, "ingest,0,0,1,900,900,1000,ok,1\ningest,0,1,1,4,4,1000,ok,0\n")
    assert (row["rows"], row["rows_per_s"], row["latency_max_ms"]) == (1000, 500, 4)
    assert row["latency_stddev_ms"] is None


def test_a_failure_is_an_error_and_makes_no_latency_or_rate(opened):
    row = finish(opened[1], 0, "ingest,0,0,1,4,4,1000,ok,0\ningest,0,1,1,,,0,error,0\n", "failed")
    assert (row["errors"], row["latency_min_ms"], row["rows_per_s"]) == (1, 4, None)
    assert table.failures([row])


def test_a_check_that_could_not_finish_keeps_the_timings(opened):
    row = finish(opened[1], 0, "ingest,0,0,1,4,4,1000,ok,0\n", "unverified")
    assert (row["status"], row["rows_per_s"], summary.ranked(row)) == ("unverified", 500, False)


def test_a_point_without_operations_is_never_verified(opened):
    assert finish(opened[1], 0, "")["status"] == "failed"


def test_a_servers_message_cannot_become_a_formula(opened):
    folder, turn = opened
    turn.fail("=cmd()")
    summary.rebuild(folder)
    assert [row["message"] for row in summary.read(folder)] == ["'=cmd()"] * 3


def test_resume_needs_no_other_variable_and_runs_failed_points_again(opened, start):
    _, turn = opened
    finish(turn, 0, "ingest,0,0,1,4,4,1000,ok,0\n")
    finish(turn, 1, "", "failed")
    _, [rest], [unclosed] = start(resume="true")
    assert (rest.name, unclosed.name) == ("postgresql/repeat-1-part-2", "postgresql/repeat-1")
    assert [(job.step, job.spec["dataset"]["seed"]) for job in rest.jobs] == [
        ("scaling", 5),
        ("q1", 5),
    ]


@pytest.mark.usefixtures("opened")
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "already exists"),
        ({"run_id": "../r"}, "cannot be a name"),
        ({"resume": True, "run_id": None}, "needs the run_id"),
        ({"resume": True, "run_id": "other"}, "is not a run folder"),
        ({"resume": True, "seed": 6}, "seed: 5 -> 6"),
        ({"resume": True, "scale": "quick"}, "changed workload"),
        ({"resume": True, "db": "pg@stock"}, "changed workload or target"),
    ],
)
def test_an_earlier_run_is_never_overwritten_or_mixed_with_another(start, changes, message):
    with pytest.raises(TsbedError, match=re.escape(message)):
        start(**changes)


def test_a_rerun_plans_the_same_jobs_with_the_settings_pinned(opened, start):
    folder, turn = opened
    _, [again], _ = start(**rerun.variables(folder), run_id="again")
    assert again.jobs == turn.jobs
    variant = manifest.read(again.run)["variants"]["postgresql"]
    assert (variant["tuning"], variant["settings"]) == ("none", SERVER["settings"])


def test_a_run_folder_cannot_smuggle_jinja_into_a_rerun(opened):
    tokens = list(yaml.parse(rerun.extra_vars(opened[0])))
    assert [token.tag for token in tokens if "{{" in getattr(token, "value", "")] == ["!unsafe"]


def test_the_manifest_holds_no_secret(opened):
    assert "hunter2" not in (opened[0] / "manifest.json").read_text()
    assert manifest.redact({"mirror": "http://me:pw@host/x"}) == {
        "mirror": "http://(redacted)@host/x"
    }


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(TsbedError, match="Upgrade tsbed"):
        manifest.read(tmp_path)


def test_differences_name_versions_settings_and_hardware_but_not_places():
    def testbed(host, cpus, version, port):
        server = {
            "version": version,
            "fixed_settings": {"port": port},
            "live_settings": {"port": port, "jit": cpus},
        }
        return {"hosts": {host: {"roles": ["server"], "cpus": cpus}}, "servers": {"pg": server}}

    assert differences.between(testbed("a", 2, "16", 1), testbed("b", 8, "17", 2)) == [
        "server host.cpus: 2 -> 8",
        "pg.version: 16 -> 17",
        "pg.settings.jit: 2 -> 8",
    ]


def test_every_host_of_a_role_is_compared():
    def testbed(*cpus):
        return {
            "hosts": {f"s{i}-{n}": {"roles": ["server"], "cpus": n} for i, n in enumerate(cpus)}
        }

    assert differences.between(testbed(2, 4), testbed(8, 4, 4)) == [
        "server host.cpus: 2 -> 8",
        "server host 3: only in the second run",
    ]
