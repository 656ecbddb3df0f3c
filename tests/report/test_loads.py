"""Whether a load is held: fixed rates, and searches for capacity."""

import pytest

from report.synthetic_runs import RunBuilder
from tsbed.report import Report


@pytest.mark.parametrize(
    ("columns", "outcome", "said"),
    [
        ({}, "held", "Nothing was lost."),
        ({"held": False}, "not held", "It reached 25,000 sensors every 10s (2.50k rows/s)."),
        (
            {"rows_lost": 100, "table_rows": 19_900},
            "held, with loss",
            "It lost 200 of 40,000 rows (0.500%).",
        ),
        ({"status": "unchecked"}, "held", "The stored rows were not checked."),
        ({"status": "wrong", "message": "3 rows are missing"}, "not held", "3 rows are missing."),
        ({"status": "unverified"}, "not verified", "Unverified."),
    ],
)
def test_a_fixed_rate_is_held_or_not_in_sensors(shown, run, columns, outcome, said):
    run.interval_us = 10 * 10**6
    got = shown(run.paced("influxdb", 5000, **columns))
    assert got.fixed_rates[0]["outcome"] == outcome
    for text in (got.text, got.md):
        assert "live: 50,000 sensors every 10s (5.00k rows/s)" in text
        assert said in text
        assert ("Nothing was lost" in text) == (set(columns) <= {"held"})


def test_a_short_time_is_not_rounded_to_nothing(shown, run):
    assert "for 0.5 s;" in shown(run.paced("influxdb", 5000, seconds=0.5)).text


def test_one_repeat_that_fell_behind_is_enough(shown, run):
    run.paced("influxdb", 5000).rows[1]["rate_met"] = "false"
    assert "influxdb: NOT HELD." in shown(run).text


def test_batches_of_different_sizes_are_not_ranked_by_latency_up_front(shown, run):
    got = shown(run.paced("mariadb", 5000, batch_size=5).paced("mariadb@bulk", 5000))
    assert "Median latency" not in [answer["metric"] for answer in got.answers]
    assert "Rows in a batch differ: mariadb 5, mariadb@bulk 1,000." in got.md


@pytest.mark.parametrize(
    ("brackets", "required"),
    [
        ([(20_000, 24_000)], "held"),
        ([(16_000, 20_000)], "not held"),
        ([(19_000, 21_000)], "undecided"),
        ([(10_000, None)], "undecided"),
        ([(0, 1000)], "not held"),
        ([(30_000, 33_000), (15_000, 17_000)], "not held"),
    ],
)
def test_the_required_load_is_judged_by_the_bracket(shown, run, brackets, required):
    assert shown(run.capacity("influxdb", brackets)).capacities[0]["required"] == required


def test_the_verdict_on_capacity_is_in_the_users_terms(shown, run):
    run.interval_us = 2 * 10**6
    got = shown(run.capacity("influxdb", [(50_000, 55_000), (48_000, 52_000)]))
    for said in (
        "hold: 40,000 sensors every 2s (20.0k rows/s)",
        "write p99 within 100 ms; from a table of 10.0k rows; every rate was sent as 10 sensors",
        "the worst of 2 repeats",
        "It sustains 96,000 sensors every 2s (48.0k rows/s), confirmed for 60 s.",
        "It failed at 52.0k rows/s: write p99 was 900 ms.",
        "A year of the required load takes 6.31 TB.",  # 10 bytes a row
        "fits in the server's memory (200 kB against 8.59 GB)",
        "Writes are synced to disk before the reply.",
    ):
        assert said in got.text
        assert said in got.md
    assert "| influxdb | 2 | 52.0k | 5.00 | 900 |" in got.md
    assert "hold: Write p99 against the rate tried" in Report([run.folder]).html()


def test_a_search_is_ranked_by_capacity_and_is_never_the_load(shown, run):
    run.capacity("clickhouse", [(90_000, None)] * 2, rows_per_s=1, rows=10**9)
    run.capacity("influxdb", [(30_000, 33_000)] * 2).capacity("mariadb", [(9, 10), (0, 9)])
    run.query("clickhouse", [1, 1], "hold", point=run.rows[0]["point"]).ingest("influxdb", [5, 5])
    got = shown(run)
    (searched,) = (answer for answer in got.answers if answer["step"] == "hold")
    assert (searched["metric"], searched["leader"]) == ("Capacity", "clickhouse")
    assert searched["factor"] == pytest.approx(3)
    assert searched["entries"][-1]["excluded"] == "no rate held"
    assert "It sustains at least 90,000 sensors" in got.text
    assert not got.fixed_rates


@pytest.mark.parametrize(
    ("dataset", "said"),
    [
        ({}, "compresses worse"),
        ({"file": "a", "repeat_time": 1, "repeat_sensors": 3}, "compress better"),
        ({"file": "a", "repeat_time": 1, "repeat_sensors": 1}, None),
        ({"values": "sine"}, None),
    ],
)
def test_a_size_of_unreal_data_says_so(shown, run, dataset, said):
    run.dataset = dataset
    got = shown(run.capacity("influxdb", [(30_000, 33_000)]))
    for text in (got.text, str(got.caveats)):
        assert f"{said} than real readings" in text if said else "real readings" not in text


def test_bursts_count_at_their_mean_interval(shown, run):
    run.interval_us, run.dataset = 900 * 10**6, {"burst": 3}
    assert "live: 3,000 sensors every 5m" in shown(run.paced("influxdb", 10)).text


def test_brackets_that_overlap_give_no_winner(shown, run):
    run.capacity("clickhouse", [(31_000, 34_000)] * 3).capacity("iotdb", [(30_000, 33_000)] * 3)
    assert shown(run).answers[0]["verdict"] == "no clear winner"


@pytest.mark.parametrize("slices", [[], [{"capacity": {"trials": [7]}}], "text", {"a": 1}])
def test_without_its_trials_a_search_keeps_its_rate(shown, run, slices):
    got = shown(run.capacity("influxdb", [(30_000, 33_000)], slices=slices))
    assert "It sustains 30.0k rows/s" in got.text


def test_a_search_that_failed_its_check_claims_nothing(shown, run):
    got = shown(run.capacity("influxdb", [(30_000, 33_000)], status="wrong"))
    assert "influxdb: no result. Wrong." in got.text
    assert "sustains" not in got.md


@pytest.mark.parametrize(("held", "code"), [(30_000, 0), (27_000, 0), (15_000, 1), (0, 1)])
def test_runs_are_compared_by_capacity(command, tmp_path, held, code):
    folders = [
        RunBuilder(tmp_path / name)
        .capacity("influxdb", [(rate, rate + 3000)] * 3, rows_per_s=7)
        .write()
        for name, rate in (("a", 30_000), ("b", held))
    ]
    assert command("compare", *folders).code == code
