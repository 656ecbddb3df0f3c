"""Builds small run folders whose right answers are known."""

import csv
import json
from datetime import UTC, datetime

from tsbed.results import summary

START_S = 1_700_000_000
CONTRACT_COLUMNS = list(summary.COLUMNS)[: list(summary.COLUMNS).index("status") + 1]
IDLE_HOST = {
    "cpu.idle": 95,
    "cpu.iowait": 0,
    "cpu.user": 4,
    "mem.total": 8e9,
    "mem.available": 6e9,
    "mem.cached": 1e9,
    "memswap.used": 0,
    "memswap.sin": 0,
    "memswap.sout": 0,
    "network.eth0.bytes_recv_rate_per_sec": 0,
}


def write_csv(path, lines, columns=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns or lines[0], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(lines)


def _host(role):
    return {"roles": [role], "cpus": 4, "memory_mb": 8192, "link_mbit": {"eth0": 1000}}


class RunBuilder:
    """Collects rows; `write` makes the folder. A point takes ten seconds, with idle time around."""

    def __init__(self, folder, workload="plant"):
        self.folder = folder
        self.workload = workload
        self.rows = []
        self.busy = []  # what Glances shows during each row's point
        self.server_ahead_s = 0
        self.interval_us = 10**6
        self.dataset = {"values": "walk"}
        self.roles = {"server": ["m1"], "client": ["m2"]}
        self.manifest = {
            "format_version": 1,
            "finished": "2024-01-01T00:00:00Z",
            "one_machine": False,
            "hosts": {"m1": _host("server"), "m2": _host("client")},
            "servers": {},
        }

    def _add(self, db, common, figures, busy):
        server = {"version": "1.0", "syncs": True, "compresses": True, "acknowledges": "Synced."}
        self.manifest["servers"].setdefault(db, server)
        for repeat, own in enumerate(figures, 1):
            row = {"workload": self.workload, "db": db, "repeat": repeat, "status": "verified"}
            row |= {"sensors": 10, "seconds": 10, "operations": 20, "errors": 0}
            row |= {"server_cpu_s": 2, "server_memory_bytes": 10**8}
            self.rows.append(row | own | common)
            self.busy.append(busy or {})
        return self

    def ingest(self, db, rates, step="load", *, clients=1, batch_size=1000, busy=None, **columns):
        common = {"step": step, "point": f"clients={clients},batch_size={batch_size}"}
        common |= {"operation": "ingest", "clients": clients, "batch_size": batch_size}
        common |= {"rows": 20_000, "table_rows": 20_000, "size_bytes": 200_000}
        figures = [
            {"rows_per_s": rate, "latency_p50_ms": 1e3 * batch_size / rate} for rate in rates
        ]
        return self._add(db, common | columns, figures, busy)

    def query(self, db, latencies, step="q1", **columns):
        common = {"step": step, "point": "clients=1,cache=warm", "operation": "raw", "clients": 1}
        factors = {"min": 0.5, "mean": 1.1, "p50": 1, "p95": 2, "p99": 3, "max": 4, "stddev": 0.2}
        figures = [
            {f"latency_{name}_ms": ms * f for name, f in factors.items()} for ms in latencies
        ]
        return self._add(db, common | {"rows": 5} | columns, figures, None)

    def mix(self, db, entries, step="read", **columns):
        """`entries` has each operation's count, and its median latency in each repeat."""
        for name, (count, latencies) in entries.items():
            self.query(db, latencies, step, operation=name, operations=count, **columns)
        return self

    def paced(self, db, rate, step="live", *, held=True, repeats=2, **columns):
        point = f"clients=1,batch_size=1000,rate={rate}"
        common = {"point": point, "rate": rate, "rate_met": str(held).lower()}
        return self.ingest(db, [rate if held else rate / 2] * repeats, step, **common | columns)

    def capacity(self, db, brackets, required=20_000, **columns):
        """`brackets` has each repeat's highest rate that held, and its lowest that failed."""
        point = "capacity,clients=2,batch_size=1000"
        for repeat, (held, failed) in enumerate(brackets, 1):
            trials = [(held, False, None, 20), (failed, False, "write p99 was 900 ms", 900)]
            trials.append((held, True, None, 30))
            search = {
                "limits": {"write_p99_ms": 100, "query_p99_ms": None},
                "hold_s": 60,
                "interval_us": self.interval_us,
                "preload_rows": 10_000,
                "table_rows": 20_000,
                "required_rows_per_s": required,
                "trials": [
                    {"rate": rate, "seconds": 60 if confirming else 5, "confirming": confirming}
                    | {"held": not reason, "reason": reason, "write_p99_ms": p99}
                    for rate, confirming, reason, p99 in trials
                    if rate
                ],
            }
            own = {"capacity_rows_per_s": held, "capacity_failed_rows_per_s": failed}
            own |= {"repeat": repeat, "rate": held, "slices": [{"capacity": search}]}
            self.ingest(db, [held or 1], "hold", point=point, **own | columns)
        return self

    def add_host(self, name, role):
        self.manifest["hosts"][name] = _host(role)
        self.roles[role].append(name)
        return self

    def _write_point(self, row, start_s):
        folder = self.folder / row["folder"]
        count = row["operations"]
        operations = [
            {
                "operation": row["operation"],
                "start_us": int((start_s + row["seconds"] * index / count) * 1e6),
                "latency_ms": row["latency_p50_ms"] * (0.5 + index / count),
                "rows": row["rows"] // count,
                "outcome": "ok",
                "warmup": 0,
            }
            for index in range(count)
        ]
        write_csv(folder / "ops.csv", operations)
        windows = [[start_s * 10**6, int((start_s + row["seconds"]) * 1e6)]]
        dataset = self.dataset | {"interval_us": self.interval_us}
        result = {"windows": windows, "spec": {"dataset": dataset}}
        (folder / "result.json").write_text(json.dumps(result | {"slices": row.get("slices", [])}))
        if "answers" in row:
            lines = [{"operation": row["operation"]} | answer for answer in row["answers"]]
            (folder / "answers.jsonl").write_text("".join(f"{json.dumps(a)}\n" for a in lines))

    def _write_turn(self, turn, busy_by_second):
        seconds = range(START_S - 5, max(busy_by_second) + 5)
        servers, clients = self.roles["server"], self.roles["client"]
        aheads = {host: 100 * nth for nth, host in enumerate(clients)}
        aheads |= {host: self.server_ahead_s - 50 * nth for nth, host in enumerate(servers)}
        for host, ahead in aheads.items():
            lines = [
                {"timestamp": f"{datetime.fromtimestamp(second + ahead + 1, UTC):%F %T}"}
                | IDLE_HOST
                | {
                    name: value(second) if callable(value) else value
                    for name, value in busy_by_second.get(second, {}).get(host, {}).items()
                }
                for second in seconds
            ]
            write_csv(turn / f"glances-{host}.csv", lines)
        for host in servers:
            own, cpu_s = [], 0
            for second in seconds:
                sample = {"time_us": (second + aheads[host]) * 10**6, "pid": 1, "cpu_s": cpu_s}
                own.append(sample | {"memory_bytes": 1e8})
                cores = busy_by_second.get(second, {}).get("cores", {}).get(host, 0.2)
                cpu_s += cores(second) if callable(cores) else cores
            write_csv(turn / f"server-{host}.csv", own)
        hosts = {host: {"clock_offset_us": (ahead + 7) * 10**6} for host, ahead in aheads.items()}
        record = {"server": "m1", "client": "m2", "hosts": hosts}
        if len(hosts) > 2:
            record |= {"servers": servers, "clients": clients}
        (turn / "turn.json").write_text(json.dumps(record))

    def _write_logs(self):
        turns = {}
        for number, (row, busy) in enumerate(zip(self.rows, self.busy, strict=True)):
            turn = f"db-{list(self.manifest['servers']).index(row['db'])}/repeat-{row['repeat']}"
            row["folder"] = f"{turn}/points/workload/step/{number}"
            seconds = turns.setdefault(turn, {})
            start = max(seconds, default=START_S) + 30
            seconds |= dict.fromkeys(range(start, start + int(row["seconds"]) + 1), busy)
            self._write_point(row, start)
        for turn, seconds in turns.items():
            self._write_turn(self.folder / turn, seconds)

    def write(self, *, logs=True, columns=summary.COLUMNS):
        if logs:
            self._write_logs()
        write_csv(self.folder / "summary.csv", self.rows, columns)
        (self.folder / "manifest.json").write_text(json.dumps(self.manifest))
        return self.folder


def every_shape(folder, workload="scits"):
    """Two databases and a variant, with both sweeps, a load and two queries."""
    run = RunBuilder(folder, workload)
    for db, speed in (("clickhouse", 4), ("postgresql", 1), ("postgresql@durable", 0.5)):
        rates = [speed * rate for rate in (1000, 1020, 990)]
        for size in (100, 1000):
            run.ingest(db, rates, "batching", batch_size=size)
        for clients in (1, 4):
            run.ingest(db, [clients * rate for rate in rates], "concurrency", clients=clients)
        run.ingest(db, rates, "scaling", clients=4, rows=100_000)
        for step in ("q1", "q2"):
            run.query(db, [1e4 / rate for rate in rates], step)
    return run
