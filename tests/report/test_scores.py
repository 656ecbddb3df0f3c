import pytest

from report.synthetic_runs import RunBuilder
from tsbed.analysis import published

# What the formula makes of the costs that Arnst et al. print.
COMPUTED = {
    "mariadb@individual": 13.6,
    "mariadb@bulk": 56.6,
    "mongodb@individual": 36.2,
    "mongodb@bulk": 52.4,
    "influxdb@udp": 39.5,
}
COLUMNS = ["server_cpu_s", "server_memory_bytes", "server_io_bytes", "client_cpu_s"]
COLUMNS += ["client_memory_bytes", "bytes_sent", "growth_bytes"]
COSTS = dict.fromkeys([*COLUMNS, "bytes_received"], 1000)
HALF = dict.fromkeys(COSTS, 500)


def scores(got, nth=0):
    return {entry["target"]: entry["score"] for entry in got.scores[nth]["entries"]}


def ask(run, **score):
    run.manifest["workloads"] = {run.workload: {"resolved": {"score": score}}}
    return run


def as_published(folder):
    """A run that cost what the study's did. Each target runs for a different time."""
    (table,) = published.studies()["machine-cycle"].scores
    run = RunBuilder(folder, "machine-cycle")
    for seconds, (db, costs) in enumerate(table.costs.items(), 10):
        columns = {
            name: cost * (1 if "memory" in name else seconds)
            for name, cost in zip(COLUMNS, costs, strict=False)
        }
        run.paced(db, 5000, "write", seconds=seconds, bytes_received=0, **columns)
    return ask(run, steps=["write"], difficulty={db: c[-1] for db, c in table.costs.items()})


def test_the_formula_gives_the_studys_scores(shown, tmp_path):
    (table,) = published.studies()["machine-cycle"].scores
    assert table.computed() == pytest.approx(COMPUTED, abs=0.05)
    got = shown(as_published(tmp_path))
    assert scores(got) == pytest.approx(COMPUTED, abs=0.05)
    assert "| mariadb@bulk | 59 | 56.6 | 1 | 160,834 |" in got.md
    assert "| ours | 13.6 (place 5) | 56.6 (place 1) |" in got.md
    assert "write 13.6 56.6 36.2 52.4 39.5" in got.text


def test_the_command_line_overrides_the_workload(shown, tmp_path):
    others = "server_cpu=0,server_memory=0,server_io=0,client_cpu=0,client_memory=0,network=0"
    options = ["--weight", others, "--weight", "disk=0", "--difficulty", "mongodb=10"]
    assert scores(shown(as_published(tmp_path), *options)) == pytest.approx(
        {"influxdb@udp": 90, "mariadb@individual": 50, "mariadb@bulk": 50}
        | {"mongodb@individual": 0, "mongodb@bulk": 0}
    )


def test_any_workload_is_scored_on_request_per_row_or_query(shown, run):
    run.ingest("clickhouse", [9, 9], rows=2000, **COSTS).ingest("iotdb", [9, 9], rows=1000, **COSTS)
    run.mix("clickhouse", {"a": (10, [1]), "b": (30, [1])}, **COSTS)
    run.mix("iotdb", {"a": (10, [1]), "b": (10, [1])}, **COSTS)
    assert not shown(run).scores
    got = shown(run, "--weight", "disk=8")
    assert [each["per"] for each in got.scores] == ["row", "query"]
    # Half of everything but the two memories; reading has no disk.
    assert scores(got) == pytest.approx({"clickhouse": 100 * 9 / 20, "iotdb": 0})
    assert scores(got, 1) == pytest.approx({"clickhouse": 100 * 5 / 12, "iotdb": 0})


def test_a_target_that_lost_rows_is_scored_but_not_ranked(shown, run):
    run.paced("influxdb@udp", 5000, rows_lost=10, table_rows=19_990, **HALF).paced(
        "mariadb", 5000, **COSTS
    )
    got = shown(ask(run.paced("mongodb", 5000, status="failed", server_cpu_s=10**9)))
    assert list(scores(got).items()) == [("mariadb", 0), ("influxdb@udp", 50), ("mongodb", None)]
    assert got.scores[0]["verdict"] == "no verdict"
    assert "50.0 (rows lost, not ranked)" in got.text
    assert "not ranked: lost 20 of 40,000 rows (0.0500%)" in got.md


def test_falling_behind_does_not_make_a_load_cheaper(shown, run):
    run.paced("mariadb", 2000, **COSTS).paced("mongodb", 2000, held=False, seconds=20, **COSTS)
    assert scores(shown(ask(run))) == {"mariadb": 0, "mongodb": 0}


def test_a_cost_that_one_target_lacks_counts_for_none(shown, run):
    run.paced("mariadb", 9, **COSTS).paced("mongodb", 9, **HALF | {"server_io_bytes": ""})
    got = shown(run, "--difficulty", "mariadb=1")
    assert scores(got) == {"mongodb": 50, "mariadb": 0}
    assert "not known of every database: server I/O, difficulty." in got.text


def test_no_winner_is_named_inside_the_spread(shown, run):
    ask(run.paced("mariadb", 9, **COSTS).paced("mongodb", 9, **HALF))
    assert shown(run).scores[0]["verdict"] == "clear"
    run.rows[-1] |= dict.fromkeys(COSTS, 1200)
    assert shown(run).scores[0]["verdict"] == "no clear winner"


@pytest.mark.parametrize(
    ("option", "value", "said"),
    [
        ("--weight", "netwrk=1", "Did you mean 'network'?"),
        ("--weight", "disk", "is not NAME=N"),
        ("--weight", "disk=-1", "below zero"),
        ("--weight", "disk=nan", "not a number"),
        ("--weight", "server_cpu=0", "every weight is 0"),
        ("--difficulty", "maria=1", "Did you mean 'mariadb'?"),
    ],
)
def test_a_bad_choice_is_refused(command, run, option, value, said):
    (table,) = published.studies()["machine-cycle"].scores
    ask(run.paced("mariadb", 9), weights=dict.fromkeys(table.weights, 0) | {"server_cpu": 1})
    done = command("report", run.write(logs=False), option, value)
    assert done.code == 2
    assert said in done.err
