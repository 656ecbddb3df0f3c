import numpy as np
import pytest

from report.synthetic_runs import CONTRACT_COLUMNS, RunBuilder
from tsbed.analysis import compare, runs

STEADY = np.array([1, 1.004, 0.997, 1.002, 0.999])


def steady(folder, rate=1000, latency=10, repeats=5):
    run = RunBuilder(folder).ingest("clickhouse", rate * STEADY[:repeats])
    return run.query("clickhouse", latency * STEADY[:repeats])


@pytest.fixture
def a(tmp_path):
    return steady(tmp_path / "a")


@pytest.fixture
def b(tmp_path):
    return steady(tmp_path / "b")


@pytest.fixture
def compared(command):
    return lambda a, b, *more: command("compare", a.write(logs=False), b.write(logs=False), *more)


@pytest.mark.parametrize(("speed", "regressed"), [(1, False), (0.5, True)])
def test_with_five_repeats_and_3_percent_noise_it_is_right_19_times_in_20(
    tmp_path, speed, regressed
):
    random = np.random.default_rng(3)

    def simulate(speed):
        run = RunBuilder(tmp_path)
        for step in range(6):
            run.ingest("clickhouse", 1e5 * speed * random.lognormal(0, 0.03, 5), f"load{step}")
            run.query("clickhouse", 10 / speed * random.lognormal(0, 0.03, 5), f"q{step}")
        return runs.load(run.write(logs=False))

    results = [compare.compare(simulate(1), simulate(speed), 0.05) for _ in range(100)]
    assert all(len(result.judged) == 12 for result in results)
    assert sum(result.regressed == regressed for result in results) >= 95


@pytest.mark.parametrize(
    ("changed", "options", "code", "said"),
    [
        ({}, [], 0, "within threshold"),
        ({"rate": 970}, [], 0, "-3.0%"),
        ({"rate": 800}, [], 1, "-20.0%"),
        ({"rate": 800}, ["--threshold", "25%"], 0, "25"),
        ({"rate": 800}, ["--threshold", "15"], 1, "WORSE"),
        ({"rate": 2000, "latency": 5}, [], 0, "better"),
        ({"latency": 12}, [], 1, "+20.0%"),
        ({"repeats": 1}, [], 2, "no interval"),
    ],
)
def test_exit_status(compared, a, tmp_path, changed, options, code, said):
    done = compared(a, steady(tmp_path / "b", **changed), *options)
    assert done.code == code
    assert said in done.out


def test_a_worse_mean_inside_the_scatter_passes(compared, a, tmp_path):
    done = compared(a, RunBuilder(tmp_path / "b").ingest("clickhouse", [500, 1100, 900]))
    assert done.code == 0
    assert "inconclusive" in done.out
    assert "Drift between runs is not covered" in done.out


def test_the_interval_widens_with_the_number_of_points(a, b):
    def width():
        pair = (runs.load(each.write(logs=False)) for each in (a, b))
        low, high = compare.compare(*pair, 0.05).changes[0].ratio.interval
        return high / low

    few = width()
    for each in (a, b):
        each.query("clickhouse", STEADY, "q2")
    assert width() > few


@pytest.mark.parametrize(
    "damage",
    [{"status": status} for status in ("wrong", "failed", "unverified", "unchecked", "unsupported")]
    + [{"rate_met": "false"}],
)
def test_one_row_that_no_longer_passes_fails(compared, a, b, damage):
    b.rows[2] |= damage | {"message": "bad\x1b[2Jnews"}
    done = compared(a, b)
    assert done.code == 1
    assert "No longer passes: clickhouse plant load" in done.out
    assert "\x1b" not in done.out


def test_a_row_that_failed_before_is_no_regression_but_another_is(compared, a, b):
    a.rows[0]["status"] = b.rows[0]["status"] = "failed"
    assert compared(a, b).code == 0
    b.rows[1]["status"] = "wrong"
    assert compared(a, b).code == 1


def test_a_missing_point_fails_only_if_it_was_planned(compared, a, b):
    b.rows = b.rows[:5]
    done = compared(a, b)
    assert done.code == 0
    assert "only in the first run: clickhouse q1" in done.out
    b.manifest["variants"] = {"clickhouse": {}}
    b.manifest["workloads"] = {"plant": {"points": [["q1", "clients=1,cache=warm"]]}}
    assert compared(a, b).code == 1


def test_other_data_cannot_be_compared(compared, a, b):
    for each, span in ((a, "1d"), (b, "9d")):
        resolved = {"dataset": {"span": span}, "steps": [{"name": "load"}, {"name": "q1"}]}
        each.manifest["workloads"] = {"plant": {"resolved": resolved}}
    done = compared(a, b)
    assert done.code == 2
    assert "dataset.span: 1d -> 9d" in done.out


def test_it_names_what_differs_between_the_testbeds(compared, a, b):
    b.manifest["servers"]["clickhouse"]["version"] = "2.0"
    b.manifest["hosts"]["m1"]["cpus"] = 8
    out = compared(a, b).out
    assert "clickhouse.version: 1.0 -> 2.0" in out
    assert "server host.cpus: 4 -> 8" in out


def test_the_least_that_a_run_folder_can_be(command, a, tmp_path):
    slow = steady(tmp_path / "b", rate=500)
    a.manifest = slow.manifest = {"format_version": 1}
    folders = [each.write(logs=False, columns=CONTRACT_COLUMNS) for each in (a, slow)]
    assert command("compare", *folders).code == 1


@pytest.mark.parametrize("threshold", ["-1", "100", "nan", "much", "0.05"])
def test_a_bad_threshold_is_refused(compared, a, b, threshold):
    done = compared(a, b, "--threshold", threshold)
    assert done.code == 2
    assert "--threshold" in done.err


def test_a_folder_that_is_no_run_is_refused(command, a, tmp_path):
    done = command("compare", a.write(logs=False), tmp_path)
    assert done.code == 2
    assert "is not a run folder" in done.err
