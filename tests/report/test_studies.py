"""The shapes that the shipped workloads bring: mixes, variants, and steps with their own data."""

import json
import re

import pytest

from report.synthetic_runs import RunBuilder
from tsbed.analysis import findings
from tsbed.plan import make_plan
from tsbed.report import Report, outline


def test_a_mix_is_one_question_judged_by_all_its_queries(shown, run):
    run.mix("iotdb", {f"q{n}": (10, [1, 1]) for n in range(9)} | {"slow": (10, [91, 91])})
    run.mix("influxdb", {f"q{n}": (10, [2, 2]) for n in range(9)} | {"slow": (30, [4, 4])})
    run.query("iotdb", [1, 1], "other")
    got = shown(run)
    assert [answer["operation"] for answer in got.answers] == ["whole mix", "raw"]
    assert [entry["value"] for entry in got.answers[0]["entries"]] == pytest.approx([2.75, 11])
    assert len(got.points) == 11
    assert "mean ms 11.0 2.75 other" in got.text
    assert "the leader has the lowest median in 1 of 10" in got.md
    assert "| slow | iotdb | 45.5 |" in got.md


def test_an_entry_that_was_never_drawn_costs_the_mix_nothing(run):
    run.mix("iotdb", {"a": (10, [10]), "rare": (1, [1])}).write()
    run.rows[-1] |= {name: "" for name in run.rows[-1] if "latency" in name} | {"operations": 0}
    (answer,) = json.loads(Report([run.write(logs=False)]).json())["workloads"][0]["answers"]
    assert answer["entries"][0]["value"] == pytest.approx(11)


def test_one_bad_entry_keeps_the_mix_out(shown, run):
    run.mix("iotdb", {"a": (10, [1]), "b": (10, [1])}).rows[-1]["status"] = "wrong"
    assert shown(run).answers[0]["entries"][0]["excluded"] == "wrong"


def test_an_unsupported_step_shows_its_reason_once_and_is_no_failure(shown, run):
    for db in ("influxdb", "influxdb@long-range"):
        run.mix(db, {"a": (1, [1, 1]), "b": (1, [1, 1])}, status="unsupported", message="No views.")
    got = shown(run.mix("clickhouse", {"a": (9, [1, 1]), "b": (9, [1, 1])}))
    for text in (got.text, got.md):
        assert text.count("No views.") == 1
        assert "read on influxdb, influxdb@long-range: No views." in text
        assert "4 of 12 rows verified, 8 unsupported" in text
    assert not any(each["serious"] or "not verified" in each["title"] for each in got.caveats)


def test_the_load_is_the_whole_dataset_and_each_lone_write_is_a_question(shown, run):
    steps = [
        {"name": "wide", "dataset": {"sensors": 10**6}, "ingest": {}},
        {"name": "large", "ingest": {"batches": [5]}},
        {"name": "late", "ingest": {"late": {"share": 0.2}}},
        {"name": "load", "ingest": {}},
    ]
    run.manifest["workloads"] = {"plant": {"resolved": {"steps": steps}}}
    for step, rows in (("wide", 10**7), ("large", 10**6), ("late", 10**5), ("load", 10**5)):
        run.ingest("clickhouse", [9], step, rows=rows, table_rows=rows, size_bytes=10**6)
    got = shown(run)
    assert "size after load B/row 10.0" in got.text
    asked = [(answer["metric"], answer["step"]) for answer in got.answers]
    assert asked[:4] == [("Ingest rate", step) for step in ("load", "wide", "large", "late")]
    assert {step for _, step in asked[4:]} == {"load"}


@pytest.mark.parametrize(
    ("label", "column", "chart"),
    [
        ("clients=1,batch_size=1000,sensors={}", "sensors", "ingest-rate-against-sensors"),
        ("clients=1,timestamps={}", "batch_size", "ingest-rate-against-batch-size"),
    ],
)
def test_a_sweep_is_drawn_against_its_column(run, label, column, chart):
    for value, rate in ((100, 9), (10_000, 3)):
        run.ingest("influxdb", [rate], point=label.format(value), **{column: value})
    charts = outline.build(findings.examine([run.write()])).charts()
    (curve,) = charts[f"plant-load-{chart}"].curves
    assert (curve.x, curve.y) == ([100, 10_000], pytest.approx([9, 3]))


def test_published_sizes_compare_per_row_and_by_variant(shown, tmp_path):
    run = RunBuilder(tmp_path, "katrin")
    for db, size in (("clickhouse", 5), ("timescaledb", 20), ("timescaledb@uncompressed", 100)):
        run.ingest(db, [9], size_bytes=size * 20_000)
    md = shown(run).md
    assert "(bytes per row) | published | 8.00 | 10.5 | 115 | 8.00 |" in md
    assert re.search(r"\| 1.00\W \| 4.00\W \| 20.0\W \|", md)


def test_the_published_figure_of_a_mix_is_its_entries_mean(shown, tmp_path):
    run = RunBuilder(tmp_path, "iot")
    run.mix("iotdb", {"a": (90, [10]), "b": (5, [20]), "c": (5, [60])}, "value-filter")
    assert "| ours (clients=1, cache=warm) | 33.0 |" in shown(run).md


@pytest.mark.parametrize(
    ("workload", "load", "questions", "scored"),
    [
        ("katrin", "load", 12, []),
        ("iot", "write", 12, []),
        ("machine-cycle", "write", 5, ["write", "read"]),
    ],
)
def test_a_shipped_workload_has_its_load_and_a_short_first_screen(
    shown, tmp_path, workload, load, questions, scored
):
    plan = make_plan({"workload": workload, "repeats": 1})
    run = RunBuilder(tmp_path, workload)
    run.manifest |= plan.substance()
    db = plan.targets[0]["name"]
    for point in plan.workloads[0].points:
        common = {"step": point.step.name, "point": point.label}
        if point.ingest:
            run.ingest(db, [9], rows=point.rows, rate=point.ingest.get("rate"), **common)
        else:
            (group,) = point.groups(1, 1)
            run.mix(db, {entry["name"]: (2, [1]) for entry in group["read"]["mix"]}, **common)
    got = shown(run)
    assert (got.answers[0]["step"], got.answers[-1]["step"]) == (load, load)
    assert len(got.answers) == questions
    assert [each["step"] for each in got.scores] == scored
    assert got.published["differences"]
