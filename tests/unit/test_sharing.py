"""Splitting a point among hosts, taking them through it, and merging what they measured."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
from tsbed import preflight
from tsbed.action import HostLostError
from tsbed.clients import shares
from tsbed.clients.process import Client
from tsbed.clients.team import Team
from tsbed.errors import TsbedError
from tsbed.results import merge, operations
from tsbed_dev import harness

HEADER = "operation,client,index,start_us,latency_ms,service_ms,rows,outcome,warmup\n"
VERIFIED = {"status": "verified", "message": ""}
CHECKED = VERIFIED | {"digest": {}}
UNCHECKED = {"status": "unchecked", "message": "the rows were not checked"}
LOAD = harness.load(1000, 3, 10)


def measured(start_us, end_us, **report):
    group = {"end_us": end_us, "succeeded": 1, "client_share": 0.1, "client_bound": False}
    return UNCHECKED | {"start_us": start_us, "groups": [group | report], "peak_memory_kb": 5}


def part(folder, host, result, lines="", **facts):
    (folder / host).mkdir()
    (folder / host / "ops.csv").write_text(HEADER + lines)
    return merge.Part(host, {"first_client": 0, "local_clients": 1}, result, folder / host, **facts)


@given(st.integers(1, 200), st.integers(1, 20))
def test_every_client_is_on_one_host_and_the_shares_are_even(clients, hosts):
    specs = shares.split(harness.load(1000, clients, 10), hosts)
    groups = [spec["groups"][0] for spec in specs]
    placed = [g["first_client"] + i for g in groups for i in range(g["local_clients"])]
    assert placed == list(range(clients))
    assert {g["local_clients"] for g in groups} <= {clients // hosts, clients // hosts + 1} - {0}
    assert all(spec["await_start"] and "table" not in spec for spec in specs)


def test_the_shares_send_each_batch_once(tsbench):
    sent = []
    for spec in shares.split(harness.load(95, 5, 10), 2):
        dry = {"dry_run": True, "target": {"driver": "clickhouse"}, "await_start": False}
        tsbench.run(spec | dry | {"dataset": harness.dataset(10, 10)})
        sent += oracle.read_csv(tsbench.folder / "ops.csv")
    assert sorted(int(line["index"]) for line in sent) == list(range(10))
    assert sum(int(line["rows"]) for line in sent) == 95


def test_percentiles_come_from_all_samples_on_the_first_clock(tmp_path):
    quick = "ingest,0,0,1000,1.0,1.0,10,ok,0\n" * 9
    slow = "ingest,1,1,5001200,101.0,101.0,10,ok,0\ningest,1,3,50"
    parts = [part(tmp_path, "a", {}, quick), part(tmp_path, "b", {}, slow, clock_offset_us=5000000)]
    merge.logs(parts, tmp_path / "all")
    lines = oracle.read_csv(tmp_path / "all" / "ops.csv")
    assert [line["start_us"] for line in lines] == ["1000"] * 9 + ["1200"]
    columns = operations.tally(tmp_path / "all" / "ops.csv")["ingest"].columns()
    assert (columns["latency_p50_ms"], columns["rows"]) == (1.0, 100)
    assert columns["latency_p99_ms"] == pytest.approx(92.0)
    assert not (tmp_path / "all" / "answers.jsonl").exists()


def test_the_window_runs_from_the_first_start_to_the_last_reply(tmp_path):
    late = measured(-8_999_500, -7_000_000, client_share=0.7, client_bound=True, rate_met=False)
    parts = [
        part(tmp_path, "a", measured(1_000_000, 2_000_000, rate_met=True)),
        part(tmp_path, "b", late, clock_offset_us=-10_000_000),
    ]
    result = merge.results(parts, VERIFIED | {"reset_seconds": 1}, CHECKED | {"size_bytes": 9})
    assert result["groups"] == [
        {
            "end_us": 3_000_000,
            "seconds": 2.0,
            "succeeded": 2,
            "client_share": 0.7,
            "client_bound": True,
            "rate_met": False,
        }
    ]
    assert (result["start_us"], result["start_spread_us"]) == (1_000_000, 500)
    assert (result["status"], result["size_bytes"], result["peak_memory_kb"]) == ("verified", 9, 10)


@pytest.mark.parametrize(
    ("second", "check", "status", "message"),
    [
        (UNCHECKED, VERIFIED, "unchecked", "a: the rows were not checked"),
        (UNCHECKED, None, "unchecked", "a: the rows were not checked"),
        (UNCHECKED, {"status": "wrong", "message": "a row is gone"}, "wrong", "a row is gone"),
        ({"status": "wrong", "message": "row 1"}, CHECKED, "wrong", "b: row 1"),
    ],
)
def test_the_worst_verdict_wins(tmp_path, second, check, status, message):
    parts = [part(tmp_path, "a", measured(0, 1)), part(tmp_path, "b", measured(0, 1) | second)]
    result = merge.results(parts, None, check)
    assert (result["status"], result["message"]) == (status, message)


class Host:
    """A client's host, whose share ends once started: as `fate` says, or never."""

    def __init__(self, name, calls, fate, offset_us=0):
        self.name, self.calls, self.fate, self.offset_us = name, calls, fate, offset_us
        self.start_us = None
        self.running = False

    def operate(self, _, args):
        point = args["point"]
        if not point.get("await_start"):
            phase = "load" if point["groups"] else "reset" if "reset" in point["table"] else "check"
            self.calls.append((phase, self.name, point["target"]["host"]))
            return {"running": False, "log": "", "result": CHECKED}
        if self.fate == "lost" and self.start_us:
            raise HostLostError(f"{self.name} is lost")
        if not self.start_us:
            self.calls.append(("share", self.name, point["target"]["host"]))
        self.running = not self.start_us
        result = measured(self.start_us, self.start_us) if self.fate == "ends" else None
        return {"running": self.running, "log": "", "result": result}

    def shell(self, command):
        if "start.part" in command:
            self.start_us = int(command.partition("echo ")[2].split()[0])
        if self.start_us and self.fate != "runs on":
            return "ended"
        return json.dumps({"done": 1}) + "\nis-ready"

    def read_clock(self, _):
        return self.offset_us, 10


def team(folder, *hosts, servers=("s1",)):
    clients = [
        Client(
            h.name, h, {"boot_id": h.name, "client": {"password_file": "", "command": []}}, "", ""
        )
        for h in hosts
    ]
    targets = [{"host": name} for name in servers]
    return Team(clients, targets, "job", folder / "fetched", lambda _: None, lambda: 60)


def test_each_shard_is_reset_then_all_start_at_one_moment_then_one_checks(tmp_path):
    calls = []
    first, second = Host("c1", calls, "ends", 2_000_000), Host("c2", calls, "ends", -3_000_000)
    result = team(tmp_path, first, second, servers=["s1", "s2"]).run(LOAD)
    assert calls == [
        ("reset", "c1", "s2"),
        ("reset", "c1", "s1"),
        ("share", "c1", "s1"),
        ("share", "c2", "s2"),
        ("check", "c1", "s1"),
    ]
    assert first.start_us - second.start_us == 5_000_000
    assert (result["status"], result["start_spread_us"]) == ("verified", 0)


def test_one_client_and_one_server_take_one_run_of_tsbench(tmp_path):
    calls = []
    assert team(tmp_path, Host("c1", calls, "ends")).run(LOAD) == CHECKED
    assert calls == [("load", "c1", "s1")]


def test_kept_rows_are_checked_before_any_shard_is_reset(tmp_path):
    calls = []
    kept = LOAD | {"table": LOAD["table"] | {"reuse": True}}
    result = team(tmp_path, Host("c1", calls, "ends"), servers=["s1", "s2"]).run(kept)
    assert (calls, result["reused"]) == ([("check", "c1", "s1")], True)


def test_readers_beside_writers_stay_on_the_first_client(tmp_path):
    calls = []
    both = LOAD | {"groups": [*LOAD["groups"], {"clients": 4, "read": {}}]}
    result = team(tmp_path, Host("c1", calls, "ends"), Host("c2", calls, "ends")).run(both)
    assert calls == [("load", "c1", "s1")]
    assert "acknowledgements" in result["not_shared"]


def test_a_killed_share_ends_the_others_and_is_named_as_the_cause(tmp_path):
    calls = []
    first = Host("c1", calls, "runs on")
    result = team(tmp_path, first, Host("c2", calls, "killed")).run(LOAD)
    assert result["status"] == "failed"
    assert result["message"].startswith("c2: tsbench ended without a result")
    assert (first.running, result["hosts"]["c1"]["status"]) == (False, "cancelled")
    assert "check" not in [phase for phase, _, _ in calls]


def test_a_lost_host_ends_the_others(tmp_path):
    last = Host("c2", [], "runs on")
    with pytest.raises(HostLostError, match="c1 is lost"):
        team(tmp_path, Host("c1", [], "lost"), last).run(LOAD)
    assert last.start_us
    assert not last.running


def test_several_servers_need_a_cluster():
    cluster, single = {"name": "clickhouse@cluster", "cluster": True}, {"name": "postgresql"}
    preflight.check_groups([cluster], ["a", "b"], ["c", "d"])
    preflight.check_groups([cluster, single], ["a"], ["c", "d"])
    with pytest.raises(TsbedError, match=r"only one can run postgresql\..*db=clickhouse@cluster"):
        preflight.check_groups([cluster, single], ["a", "b"], ["c"])


def test_two_names_of_one_host_are_refused():
    host = {"boot_id": "x", "network_namespace": 1}
    preflight.check_distinct({"a": host, "b": host | {"network_namespace": 2}})
    with pytest.raises(TsbedError, match="a and b are the same host"):
        preflight.check_distinct({"a": host, "b": host})
