import re

import pytest

from tsbed import estimate, paths, schedule
from tsbed.catalogue import databases
from tsbed.errors import TsbedError
from tsbed.plan import make_plan


def turns(**variables):
    return list(schedule.turns(make_plan(variables)))


def test_targets_rotate_with_each_repeat():
    order = [
        (jobs[0].repeat, jobs[0].db) for jobs in turns(db="pg, Influx,clickhouse", repeats="2")
    ]
    assert order == [
        (1, "postgresql"),
        (1, "influxdb"),
        (1, "clickhouse"),
        (2, "influxdb"),
        (2, "clickhouse"),
        (2, "postgresql"),
    ]


def test_every_database_gets_the_same_points():
    first, *others = ([job.spec for job in jobs] for jobs in turns(repeats=1))
    assert others == [first] * 3


def test_queries_depend_on_seed_step_and_repeat_alone():
    def keys(**variables):
        jobs = (
            job for jobs in turns(db="pg", **variables) for job in jobs if job.needs is not None
        )
        return {(job.step, job.repeat): job.spec["groups"][0]["read"]["key"] for job in jobs}

    assert len(set(keys().values())) == 18
    assert keys(steps="q3").items() <= keys().items()
    assert not set(keys(seed=2).values()) & set(keys().values())


def test_every_load_starts_from_an_empty_table_and_is_checked():
    loads = [job.spec for job in turns(scale="paper")[0] if job.needs is None]
    assert len(loads) == 16
    for spec in loads:
        assert spec["table"] == {"reset": True, "rows": spec["groups"][0]["write"]["rows"]}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("q1,q2", [(None, None), ("q1", 0), ("q2", 0)]),
        ("scaling,q1", [("scaling", None), ("q1", 0)]),
        ("batching,q1", [("batching", None), (None, None), ("q1", 1)]),
    ],
)
def test_the_dataset_is_loaded_first_unless_it_is_there(steps, expected):
    assert [(job.step, job.needs) for job in turns(steps=steps, scale="smoke")[0]] == expected


def test_a_resumed_turn_loads_again_for_its_remaining_queries():
    plan = make_plan({"db": "pg", "scale": "smoke", "steps": "scaling,q1,q2"})
    [jobs] = schedule.turns(plan)
    [rest] = schedule.turns(plan, {jobs[0].key, jobs[1].key})
    assert [job.step for job in rest] == [None, "q2"]
    assert rest[0].spec["table"]["reuse"]
    assert rest[1].spec == jobs[2].spec


def test_the_papers_queries_use_its_bucket_bounds_and_sensors():
    jobs = turns(scale="paper")[0]
    mix = {job.step: job.spec["groups"][0]["read"]["mix"][0] for job in jobs if job.cold}
    assert [mix[step]["bucket_us"] for step in ("q2", "q4", "q5")] == [3_600_000_000] * 3
    assert mix["q2"]["outside"][0] < 2**30 < mix["q2"]["outside"][1]
    assert mix["q3"]["sensors"] == 10
    assert [jobs[-1].slice_spec(i)["groups"][0]["first_operation"] for i in (0, 19)] == [0, 19]


def test_variants_extend_one_another():
    own = {
        "postgres@Mine": {"settings": {"work_mem": "1GB"}, "schema": {"index": "sensor_id, time"}},
        "postgresql@more": {"extends": "postgresql@mine", "settings": {"work_mem": None}},
    }
    more, stock = make_plan({"db": "pg@more,pg@stock", "tsbed_variants": own}).targets
    assert (more["name"], more["tuning"], more["settings"]) == (
        "postgresql@more",
        "pgtune",
        {"work_mem": None},
    )
    assert more["schema"] == {"index": "sensor_id, time"}
    assert (stock["tuning"], stock["settings"]) == ("none", {})


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"db": "oracle"}, "Unknown database 'oracle'. Choose from: clickhouse"),
        ({"db": "pg@papr"}, "Did you mean 'paper'?"),
        ({"db": "pg@../x"}, "cannot be a name"),
        ({"db": ","}, "names nothing"),
        ({"steps": "q9"}, "there is no step 'q9'"),
        ({"scale": "huge"}, "unknown scale 'huge'"),
        ({"workload": "scit"}, "Did you mean 'scits'?"),
        ({"repeats": "0"}, "repeats: 0 is out of range"),
        ({"source": "brew"}, "cannot be installed from source 'brew'"),
        ({"tsbed_variants": {"pg@a": {"setting": {}}}}, "Did you mean 'settings'?"),
        ({"db": "pg@a", "tsbed_variants": {"pg@a": {"extends": "a"}}}, "extends itself"),
        (
            {"db": "pg@a", "tsbed_variants": {"pg@a": {"schema": {"indx": "x"}}}},
            "Did you mean 'index'?",
        ),
    ],
)
def test_a_bad_variable_is_refused_with_a_remedy(variables, message):
    with pytest.raises(TsbedError, match=re.escape(message)):
        make_plan(variables)


def test_disk_is_needed_for_one_target_at_a_time_unless_data_is_kept():
    place = {
        "path": "/data",
        "exists": True,
        "device": 1,
        "free_bytes": 400 * 10**9,
        "used_bytes": {},
    }
    host = {"storage": place, "home": place}
    plan = make_plan({"scale": "paper"})
    estimate.check_disk(plan, "m1", host, keep_data=False)
    with pytest.raises(TsbedError, match=r"m1: /data needs about 7\d\d GB and has 400 GB free"):
        estimate.check_disk(plan, "m1", host, keep_data=True)


def test_only_its_role_its_driver_and_the_two_lists_test_a_databases_name():
    names = "|".join(databases())
    tests_a_name = re.compile(rf"""(==|!=|\bin\b|strcmp\(.*,) *[\[({{]?["']({names})["']""")
    folders = ["playbooks", "plugins", "roles", "templates", "tools/tsbed", "tools/tsbench/src"]
    sources = [
        path
        for folder in folders
        for path in (paths.TREE / folder).rglob("*")
        if path.suffix in {".py", ".yml", ".j2", ".c", ".h"}
        and not set(path.parts) & set(databases())
    ]
    assert len(sources) > 100
    assert [path for path in sources if tests_a_name.search(path.read_text())] == []
