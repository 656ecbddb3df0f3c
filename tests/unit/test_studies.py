"""The shipped workloads are their studies, and their parts serve any workload."""

import json
from pathlib import Path

import pytest

from tsbed import catalogue, paths, schedule, schemafile
from tsbed.errors import TsbedError
from tsbed.plan import make_plan
from tsbed.results import point
from tsbed.workload.load import load

SCALES = [
    (name, scale)
    for name in ("katrin", "iot", "machine-cycle")
    for scale in ("smoke", "quick", "paper")
]


def jobs(**variables):
    return {turn[0].db: turn for turn in schedule.turns(make_plan(variables))}


def own(workload_file, step, dataset="sensors: 6, interval: 1s, span: 1h"):
    return workload_file(f"version: 1\ndataset: {{{dataset}}}\nsteps:\n  - {{name: s, {step}}}\n")


@pytest.mark.parametrize(("name", "scale"), SCALES)
def test_a_resolved_study_is_itself_a_workload(workload_file, name, scale):
    first = load(name, scale)
    again = load(workload_file(json.dumps(first.workload.dump())))
    assert [p.groups(1, 1) for p in again.points] == [p.groups(1, 1) for p in first.points]


def test_katrin_has_its_rows_its_need_and_its_requests():
    points = {p.step.name: p for p in load("katrin", "paper").points}
    assert points["load"].rows == 10_000 * 730 * 96 * 3
    assert points["cardinality"].dataset.sensors == 1_000_000
    need = points["requirement"]
    assert (need.dataset.sensors, need.dataset.step_us, need.ingest["rate"]) == (1e5, 1e6, 1e5)
    latest, *rest = points["requests"].questions
    shares = [
        sum(entry["weight"] for entry in rest if test(entry)) / 20
        for test in (
            lambda entry: "recent" in entry,
            lambda entry: entry["window"] <= 86_400e6,
            lambda entry: entry["sensors"] == 1,
        )
    ]
    assert (latest["weight"] / 500, shares) == (0.96, [0.75, 0.85, 0.6])


@pytest.mark.parametrize(
    ("size", "clients", "devices", "each", "loops"),
    [("small", 5, 10, 10, 1000), ("medium", 5, 10, 10, 5000), ("large", 10, 50, 20, 5000)],
)
def test_iot_has_nine_scenarios_at_three_sizes(size, clients, devices, each, loops):
    points = load("iot", size).points
    assert (len(points), {p.clients for p in points}) == (9, {clients})
    assert [p.batch_size() for p in points[:4]] == [n * each for n in (1, 1000, 100, 100)]
    assert {p.rows // p.batch_size() for p in points[:4]} == {devices * loops}
    assert len(points[-2].questions) == 10


def test_the_reads_of_iot_need_no_load_of_their_own():
    assert all(job.step for job in jobs(workload="iot", db="iotdb")["iotdb"])


def test_a_layout_sets_the_batch_and_the_warm_up_stays_as_long():
    turns = jobs(workload="machine-cycle", scale="paper")
    writers = {db: turn[0].spec["groups"][0] for db, turn in turns.items()}
    assert {db: group["write"]["batch_size"] for db, group in writers.items()} == {
        db: 5000 if "bulk" in db else 5 for db in turns
    }
    assert {group["warmup"] * group["write"]["batch_size"] for group in writers.values()} == {1.5e6}


def test_readers_never_depend_on_what_udp_delivered():
    write, reload, read = jobs(workload="machine-cycle", db="influx@udp")["influxdb@udp"]
    assert write.spec["lossy"]
    assert (reload.spec["table"]["reuse"], "lossy" in reload.spec, read.needs) == (True, False, 1)


def test_a_statement_is_the_targets_then_its_databases_then_its_drivers(workload_file):
    statements = "{Postgres: A, pg@stock: 'B;', timescale@paper: C}"
    path = own(workload_file, f"query: {{type: custom, statements: {statements}}}")
    turns = jobs(workload=path, db="pg@stock,pg@paper,timescale,timescale@paper,influx")
    specs = [turn[-1].spec for turn in turns.values()]
    assert [spec["groups"][0]["read"]["mix"][0]["statement"] for spec in specs] == [*"BAAC", ""]
    assert [spec.get("unsupported") for spec in specs[3:]] == [
        None,
        "the workload has no statement for influxdb",
    ]


def test_a_count_with_an_m_is_still_millions(workload_file):
    step = "query: {type: latest, runs: 9M, rate: 2, warmup: %s}"
    groups = [load(own(workload_file, step % w)).points[0].groups(1, 1) for w in ("5m", "5 min")]
    assert [group["warmup"] for [group] in groups] == [5_000_000, 600]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("query: {mix: [{type: latest, weight: 96%}, {type: exact, weight: 4%}]}", "25 or more"),
        ("query: {mix: [{type: latest}, {type: latest}]}", "two entries are named latest"),
        ("query: {mix: [{type: raw, window: 2h}]}", "2h is longer than the data"),
        ("query: {mix: [{type: latest, wieght: 2}]}", "Did you mean 'weight'"),
        ("query: {type: downsample, window: 50s, bucket: 20s, rollup: yes}", "number of buckets"),
        ("query: {type: cycle}", "values: cycle"),
        ("query: {type: custom, statements: {oracle: A}}", "Unknown database 'oracle'"),
        (
            "dataset: {values: walk}, query: {type: out_of_range, window: 1m, bucket: 1s}",
            "give min",
        ),
        ("dataset: {devices: 4}, ingest: {timestamps: 1}", "do not divide among 4 devices"),
        ("dataset: {burst: {readings: 2}}, ingest: {batch_size: 1}", "within the interval"),
        ("ingest: {batch_size: 1, late: {share: 1%, lag: 1s}}", "use `timestamps`"),
        ("ingest: {batch_size: 1, warmup: 5s}", "needs a `rate`"),
        ("capacity: {preload: 2h}, ingest: {batch_size: 1}", "spans only 1h"),
        ("capacity: {}, ingest: {batch_size: 1}, query: {type: latest, rate: 1}", "Add `preload`"),
    ],
)
def test_a_fault_in_the_parts_is_refused_with_its_line(workload_file, step, message):
    with pytest.raises(TsbedError, match=f"plant.yml:4: .*{message}"):
        load(own(workload_file, step))


def test_a_schema_file_is_split_outside_quotes_and_comments(workload_file):
    text = "\ufeff-- it's; one\r\nA ';' \"b;\";;\r\nDO $x$ a; $$ $x$ /* ; */;"
    path = Path(workload_file(text, "my schema.sql"))
    assert schemafile.statements(path) == ["A ';' \"b;\"", "DO $x$ a; $$ $x$"]
    variants = {"pg@mine": {"schema_file": str(path)}, "pg@child": {"extends": "mine"}}
    [target] = catalogue.targets(["pg@child"], variants, "portable")
    assert (target["create"], "schema_file" in target) == (schemafile.statements(path), False)


def test_released_targets_are_resolved_as_stored_runs_have_them():
    stored = json.loads((paths.TREE / "tests/fixtures/format-1/manifest.json").read_text())
    resolved = catalogue.targets(list(stored["variants"]), {}, "portable")
    assert resolved == list(stored["variants"].values())
    [workload] = stored["workloads"].values()
    path = paths.TREE / "tests/fixtures/format-1/scits.yml"
    assert load(str(path), workload["scale"]).workload.dump() | {"repeats": 0} == (
        workload["resolved"] | {"repeats": 0}
    )


def test_all_means_what_the_source_can_install_by_itself():
    names = {
        source: [target["name"] for target in catalogue.targets(["all"], {}, source)]
        for source in ("portable", "docker")
    }
    assert names["docker"] == catalogue.default_names()
    assert names["portable"] == [*names["docker"], "iotdb", "mariadb"]


def test_an_unknown_database_is_refused_with_its_line(workload_file):
    text = (paths.WORKLOADS / "iot.yml").read_text().replace("[iotdb,", "[iot,")
    with pytest.raises(TsbedError, match=r"plant.yml:6: 'databases' .*Unknown database 'iot'"):
        load(workload_file(text))


def test_growth_is_that_of_the_timed_rows(tmp_path, workload_file):
    path = own(workload_file, "ingest: {batch_size: 6, batches: 2, warmup: 1}")
    [job] = jobs(workload=path, db="pg")["postgresql"]
    (tmp_path / "ops.csv").write_text(
        "operation,latency_ms,service_ms,rows,outcome,warmup\ningest,1,1,6,ok,1\ningest,1,1,6,ok,0\n"
    )
    result = {"status": "verified", "message": "", "size_bytes": 900, "empty_bytes": 100}
    point.add_slice(tmp_path / "pending", tmp_path, result)
    [row] = point.finish(job, tmp_path / "pending", tmp_path / "point")["summary"]
    assert (row["size_bytes"], row["table_rows"], row["growth_bytes"]) == (900, 12, 400)
