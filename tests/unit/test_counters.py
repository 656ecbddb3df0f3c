"""The meter's disk traffic, and the counters of several servers."""

import os
import runpy

from tsbed import paths
from tsbed.results import counters

LOG = """\
time_us,pid,cpu_s,memory_bytes,io_bytes
100,1,1.0,5,1000
200,1,2.0,5,1400
300,1,3.0,5,2000
400,1,4.0,5,
"""


def test_disk_traffic_is_given_only_where_every_window_has_it(tmp_path):
    meter = tmp_path / "meter.csv"
    meter.write_text(LOG)
    found = counters.per_point(meter, {"known": [[110, 190], [210, 290]]}, 0)
    assert found["known"]["server_io_bytes"] == 1000
    found = counters.per_point(meter, {"hidden": [[210, 290], [310, 390]]}, 0)
    assert found == {"hidden": {"server_cpu_s": 2.0, "server_memory_bytes": 5}}


def test_servers_add_up_where_all_cover_a_point():
    first = {"a": {"server_cpu_s": 1, "server_memory_bytes": 5, "server_io_bytes": 7}}
    first["b"] = first["a"]
    second = {"a": {"server_cpu_s": 2, "server_memory_bytes": 6}}
    assert counters.of_all([first, second]) == {"a": {"server_cpu_s": 3, "server_memory_bytes": 11}}


def test_the_meter_counts_what_reaches_the_disk_and_not_what_a_pipe_takes():
    meter = runpy.run_path(str(paths.ROLES / "glances" / "files" / "meter.py"))
    report = b"rchar: 1\nwchar: 2\nread_bytes: 40\nwrite_bytes: 500\ncancelled_write_bytes: 9\n"
    assert meter["io_bytes"]([os.getpid()]) >= 0
    meter["io_bytes"].__globals__["read"] = lambda _: report
    assert meter["io_bytes"]([1, 2]) == 1080
