import json

import pytest

from report.synthetic_runs import RunBuilder, every_shape
from tsbed.report import Report


def findings(*builders):
    return json.loads(Report([each.write(logs=False) for each in builders]).json())


def answer(found, metric="Ingest rate"):
    return next(each for each in found["workloads"][0]["answers"] if each["metric"] == metric)


def caveats(found):
    return " ".join(f"{each['title']}: {each['text']}" for each in found["caveats"])


def test_the_faster_leads_in_rate_and_in_latency(run):
    run.ingest("clickhouse", [300, 303, 297]).ingest("influxdb", [100, 100, 100])
    found = findings(run.query("clickhouse", [8, 8.1, 7.9]).query("influxdb", [2, 2, 2]))
    for metric, leader, factor in (
        ("Ingest rate", "clickhouse", 3),
        ("Median latency", "influxdb", 4),
    ):
        got = answer(found, metric)
        assert (got["verdict"], got["leader"]) == ("clear", leader)
        assert got["factor"] == pytest.approx(factor, rel=1e-3)
        assert got["interval"][0] < got["factor"] < got["interval"][1]


def test_no_winner_is_named_inside_the_spread(run):
    run.ingest("clickhouse", [113, 95, 130]).ingest("influxdb", [100, 110, 90])
    assert answer(findings(run))["verdict"] == "no clear winner"
    assert "No clear winner" in Report([run.folder]).markdown()


def test_one_repeat_gives_no_interval(run):
    found = findings(run.ingest("clickhouse", [900]).ingest("influxdb", [100]))
    assert (answer(found)["verdict"], answer(found)["interval"]) == ("no interval", None)
    assert "One repeat" in caveats(found)


@pytest.mark.parametrize(
    ("damage", "reason"), [({"status": "wrong"}, "wrong"), ({"rate_met": "false"}, "rate not held")]
)
def test_one_bad_repeat_keeps_the_fastest_out(run, damage, reason):
    run.ingest("clickhouse", [900] * 3).ingest("influxdb", [200] * 3).ingest(
        "postgresql", [100] * 3
    )
    run.rows[1] |= damage
    found = findings(run)
    assert answer(found)["leader"] == "influxdb"
    assert answer(found)["entries"][-1]["excluded"] == reason
    assert "Not ranked: clickhouse load" in caveats(found)


def test_an_unchecked_row_is_ranked_with_a_mark(run):
    run.query("clickhouse", [1, 1], status="unchecked").query("influxdb", [5, 5])
    assert answer(findings(run), "Median latency")["leader"] == "clickhouse"
    assert "clickhouse 1.00 (unchecked)" in Report([run.folder]).markdown()


def test_the_ingest_question_is_the_largest_load_not_the_fastest(tmp_path):
    found = findings(every_shape(tmp_path))
    assert answer(found)["step"] == "scaling"
    costs = {"CPU per row": 20, "Memory per row": 1000, "Bytes per row": 10}
    for metric, value in costs.items():
        assert answer(found, metric)["entries"][0]["value"] == pytest.approx(value)


def test_a_mixed_fixed_rate_point_goes_by_latency_and_gives_no_cost(run):
    for db, ms in (("clickhouse", 9), ("influxdb", 3)):
        run.ingest(db, [100, 100], "mixed", rate=100, rate_met="true", latency_p50_ms=ms)
        run.query(db, [5, 5], "mixed", point="clients=1,batch_size=1000")
    answers = findings(run)["workloads"][0]["answers"]
    assert [(each["operation"], each["unit"]) for each in answers] == [
        ("ingest", "ms"),
        ("raw", "ms"),
    ]
    assert answers[0]["leader"] == "influxdb"


def test_no_verdict_on_size_against_a_build_that_lacks_compression(run):
    run.ingest("clickhouse", [9, 9], size_bytes=100).ingest("timescaledb", [1, 1], size_bytes=900)
    run.manifest["servers"]["timescaledb"]["compresses"] = False
    assert answer(findings(run), "Bytes per row")["verdict"] == "clear"
    run.manifest["servers"]["timescaledb"]["lacks"] = "Get the full build from its maker."
    found = findings(run)
    assert answer(found, "Bytes per row")["verdict"] == "no verdict"
    assert answer(found)["verdict"] == "clear"
    assert "Get the full build from its maker." in caveats(found)


def test_two_runs_are_not_paired(tmp_path):
    rates = [100, 200, 400]
    before = RunBuilder(tmp_path / "before").ingest("clickhouse", rates)
    after = RunBuilder(tmp_path / "after").ingest("clickhouse", [1.5 * rate for rate in rates])
    found = findings(before, after)
    assert answer(found)["leader"] == "clickhouse (after)"
    assert answer(found)["verdict"] == "no clear winner"
    assert "Drift between runs is not covered" in caveats(found)


def test_across_runs_the_runner_up_is_another_database(tmp_path):
    twins = [RunBuilder(tmp_path / name) for name in ("before", "after")]
    for run in twins:
        run.ingest("clickhouse", [300, 303, 297]).ingest("influxdb", [100, 101, 99])
    twins[1].manifest["servers"]["influxdb"]["version"] = "2.0"
    got = answer(findings(*twins))
    assert (got["verdict"], got["runner_up"]) == ("clear", "influxdb (before)")
    assert r"influxdb.version: 1.0 -\> 2.0" in Report([run.folder for run in twins]).markdown()


def test_runs_of_different_work_are_ranked_apart(tmp_path):
    small = RunBuilder(tmp_path / "small").query("clickhouse", [1, 1], sensors=10)
    large = RunBuilder(tmp_path / "large").query("clickhouse", [9, 9], sensors=10_000)
    found = findings(small, large)
    assert [each["title"] for each in found["workloads"]] == ["plant (small)", "plant (large)"]
    assert answer(found, "Median latency")["verdict"] == "no verdict"


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ({"one_machine": True}, "one machine"),
        ({"warnings": ["m1 was busy with gcc."]}, "m1 was busy with gcc."),
        ({"finished": None}, "did not finish"),
        ({"stopped": "A setting did not take."}, "A setting did not take."),
        ({"hosts": {"m1": {"roles": ["server"], "memory_mb": 10**5}}}, "fits in memory"),
        ({"servers": {"a": {"syncs": True}, "b": {"syncs": False}}}, "@durable"),
    ],
)
def test_a_caveat_appears_only_when_it_applies(run, facts, said):
    run.ingest("clickhouse", [100, 101], size_bytes=10**10)
    assert said not in caveats(findings(run))
    run.manifest |= facts
    assert said in caveats(findings(run))
