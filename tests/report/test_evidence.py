import statistics
import tracemalloc

import pytest

from report.synthetic_runs import write_csv
from tsbed.analysis import findings, logs, runs, timings
from tsbed.report import outline

BUSY = {"m1": {"cpu.idle": 2}}


def examine(folder):
    found = findings.examine([folder])
    (cell,) = found.limits
    return found.limits[cell], found.usage[cell][0]


def only_cell(folder):
    (cell,) = runs.load(folder).cells.values()
    return cell


@pytest.mark.parametrize(
    ("busy", "columns", "expected"),
    [
        (BUSY, {"server_cpu_s": 38, "clients": 8}, "server CPU"),
        ({"m1": {"cpu.idle": 74}}, {"server_cpu_s": 9.5}, "server CPU"),
        ({"m1": {"cpu.idle": 74}}, {"server_cpu_s": 9.5, "clients": 8}, "unknown"),
        (BUSY, {"server_cpu_s": 1, "clients": 8}, "unknown"),
        ({"m1": {"cpu.idle": 5, "cpu.iowait": 70}}, {"clients": 8}, "disk"),
        ({"m1": {"mem.available": 1e8, "cpu.iowait": 70}}, {}, "memory"),
        ({"m1": {"memswap.sout": lambda second: second * 5e6}}, {}, "memory"),
        ({"m1": {"network.eth0.bytes_recv_rate_per_sec": 118e6}}, {}, "network"),
        ({"m2": {"cpu.idle": 1}}, {}, "the client"),
        ({}, {"client_bound": "true"}, "the client"),
        ({}, {}, "unknown"),
        (BUSY, {"server_cpu_s": 38, "rate": 5, "rate_met": "true"}, "unknown"),
    ],
)
def test_what_limited_a_point(run, busy, columns, expected):
    limit, _ = examine(run.ingest("clickhouse", [100], busy=busy, **columns).write())
    assert limit.samples == [9]
    assert limit.resource == expected


@pytest.mark.parametrize(("seconds", "expected"), [(5, "unknown"), (6, "the client")])
def test_under_five_samples_it_is_always_unknown(run, seconds, expected):
    run.ingest("clickhouse", [100], seconds=seconds, client_bound="true")
    limit, _ = examine(run.write())
    assert (limit.samples, limit.resource) == ([seconds - 1], expected)


@pytest.mark.parametrize("ahead", [0, 20, -3600])
def test_samples_are_cut_to_the_window_on_the_servers_clock(run, ahead):
    run.server_ahead_s = ahead
    _, usage = examine(run.ingest("clickhouse", [100], busy=BUSY).write())
    assert (usage.samples, usage.means["cpu_pct"]) == (9, 98)
    assert (usage.means["own_memory_bytes"], usage.means["cache_bytes"]) == (1e8, 1e9)


@pytest.mark.parametrize(
    ("busy", "resource", "host"),
    [
        ({"m3": {"cpu.idle": 2}, "cores": {"m3": 3.8}}, "server CPU", "m3"),
        ({"m1": {"cpu.idle": 2}, "m3": {"cpu.iowait": 70}}, "disk", "m3"),
        ({"m3": {"mem.available": 1e8}}, "memory", "m3"),
        ({"m4": {"cpu.idle": 1}}, "the client", "m4"),
        ({"m4": {"network.eth0.bytes_recv_rate_per_sec": 118e6}}, "network", "m4"),
        ({"cores": {"m1": 2, "m3": 2}}, "unknown", "no resource"),
    ],
)
def test_any_one_of_several_hosts_can_be_the_limit(run, busy, resource, host):
    run.add_host("m3", "server").add_host("m4", "client")
    run.ingest("clickhouse@cluster", [100], clients=8, server_cpu_s=40, busy=busy)
    limit, usage = examine(run.write())
    assert (limit.resource, limit.samples) == (resource, [9])
    assert limit.reason.startswith(host)
    assert (usage.means["own_memory_bytes"], usage.means["cache_bytes"]) == (2e8, 2e9)


def test_each_server_has_its_own_charts_over_time(run):
    run.add_host("m3", "server").ingest("clickhouse", [100], busy={"m3": {"cpu.iowait": 40}})
    charts = outline.build(findings.examine([run.write()])).charts()
    waits = [charts[f"plant-load-i-o-wait-over-time-on-{h}"].curves[0].y for h in ("m1", "m3")]
    assert waits == [[0] * 9, [40] * 9]


def test_the_peak_of_cpu_is_its_busiest_second(run):
    busy = {"cores": {"m1": lambda second: 3 if second % 10 == 4 else 1}}
    _, usage = examine(run.ingest("clickhouse", [100], busy=busy).write())
    assert (usage.peaks["own_cores"], usage.means["own_cores"]) == pytest.approx((3, 1.2))


def test_shifted_lines_and_empty_cells_are_not_read(run):
    folder = run.ingest("clickhouse", [100], busy={"m1": {"cpu.idle": 2, "cpu.user": ""}}).write()
    (log,) = folder.glob("*/*/glances-m1.csv")
    lines = log.read_text().splitlines()
    lines[-8] = lines[-8].replace(",", ",77,", 1)
    log.write_text("\n".join(lines))
    _, usage = examine(folder)
    assert (usage.samples, usage.means["cpu_pct"]) == (8, 98)
    assert "user_pct" not in usage.means


def test_a_long_log_is_thinned(run):
    _, usage = examine(run.ingest("clickhouse", [100], seconds=6000).write())
    elapsed, _ = usage.traces["iowait_pct"]
    assert usage.samples == 5999
    assert len(elapsed) <= 200
    assert elapsed[-1] == pytest.approx(6000, rel=0.01)


def test_warm_up_failures_and_other_operations_are_no_latencies(run):
    folder = run.query("clickhouse", [1]).write()
    good = {"operation": "raw", "outcome": "ok", "warmup": 0}
    odd = [{"warmup": 1}, {"outcome": "error"}, {"operation": "ingest"}]
    lines = [good | {"latency_ms": ms} for ms in (1, 2, 3, 4, 5)]
    write_csv(next(folder.rglob("ops.csv")), lines + [good | o | {"latency_ms": 99} for o in odd])
    assert timings.spread(only_cell(folder)) == timings.Spread(5, (1, 2, 3, 4, 5))


def test_the_figures_of_all_repeats_equal_those_of_their_operations(run):
    repeats = [[1, 2, 9], [4, 5, 30]]
    run.query("clickhouse", [1, 1], operations=3)
    summaries = {"min": min, "max": max, "mean": statistics.mean, "stddev": statistics.stdev}
    for index, latencies in enumerate(repeats):
        run.rows[index] |= {f"latency_{name}_ms": of(latencies) for name, of in summaries.items()}
    cell = only_cell(run.write(logs=False))
    for name, of in summaries.items():
        assert cell.overall(f"latency_{name}_ms") == pytest.approx(of(repeats[0] + repeats[1]))


def test_many_operations_take_no_more_memory(run, monkeypatch):
    monkeypatch.setattr(timings, "MOST_SAMPLES", 2000)
    folder = run.query("clickhouse", [1]).write()
    peaks = []
    for count in (15_000, 120_000):
        lines = "".join(f"{ms},ok\n" for ms in range(1, count + 1))
        next(folder.rglob("ops.csv")).write_text(f"latency_ms,outcome\n{lines}")
        tracemalloc.start()
        spread = timings.spread(only_cell(folder))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert (spread.count, spread.five[0], spread.five[4]) == (count, 1, count)
        assert spread.five[2] == pytest.approx(count / 2, rel=0.1)
    assert peaks[1] < 1.2 * peaks[0]


def test_a_steady_load_draws_its_own_rate_against_table_size(run, monkeypatch):
    monkeypatch.setattr(logs, "LINES_A_PIECE", 3)
    sizes, rates = timings.growth(only_cell(run.ingest("clickhouse", [1e5]).write()))
    assert sizes == pytest.approx([2000, 6000, 10_000, 14_000, 18_000])
    assert rates == pytest.approx([2000] * 5)
