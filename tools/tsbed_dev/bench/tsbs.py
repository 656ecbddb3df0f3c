"""The CPU time per row of TSBS's generator and loader, from a folder of its binaries."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from ansible.module_utils.tsbed_host.service import Service

from tsbed import catalogue, units
from tsbed_dev.bench.stock import password_of
from tsbed_dev.harness import START_US, Json

HOSTS = 1000
INTERVAL_S = 10


def variants() -> Json:
    """Return the `tsbed_variants` that let ClickHouse accept the old syntax of TSBS's tables."""
    usual = catalogue.databases()["clickhouse"].variants[catalogue.DEFAULT]
    settings = usual.settings | {"profile.allow_deprecated_syntax_for_merge_tree": 1}
    return {"clickhouse": {"extends": usual.extends, "settings": settings}}


def _clickhouse(service: Service, to: Json) -> tuple[str, Json]:
    # The loader appends port 9000 to the host; an unused parameter swallows it.
    host = f"{to['host']}:{to['port']}?username={to['user']}&unused="
    return "clickhouse", {"host": host, "password": password_of(service)}


def _influxdb(service: Service, to: Json) -> tuple[str, Json]:
    url = f"http://{to['user']}:{password_of(service)}@{to['host']}:{to['port']}"
    return "influx", {"urls": url, "gzip": False, "do-create-db": False}


def _postgresql(service: Service, to: Json) -> tuple[str, Json]:
    return "timescaledb", {
        **{key: to[key] for key in ("host", "port", "user")},
        "pass": password_of(service),
        "admin-db-name": to["database"],
        "do-create-db": False,
        # Today's TimescaleDB refuses its create_hypertable call. The client's work is the same.
        "use-hypertable": False,
    }


LOADERS: dict[str, Callable[[Service, Json], tuple[str, Json]]] = {
    "clickhouse": _clickhouse,
    "influxdb": _influxdb,
    "postgresql": _postgresql,
}


def cpu_of(command: list[str], folder: Path, output: Path) -> float:
    """Run a command to its end, and return the CPU seconds that it took."""
    errors = folder / "stderr"
    with output.open("wb") as stdout, errors.open("wb") as stderr:
        process = subprocess.Popen(command, cwd=folder, env={}, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{errors.read_text()[-2000:]}")
    return usage.ru_utime + usage.ru_stime


def cpu_per_row(  # noqa: PLR0913
    binaries: Path, service: Service, folder: Path, *, rows: int, clients: int, batch_size: int
) -> float:
    """Generate and load about so many rows of its `cpu-single` case."""
    connection = service.facts["connection"]
    name, options = LOADERS[connection["driver"]](service, connection)
    span_us = max(1, rows // HOSTS) * INTERVAL_S * units.US_PER_S
    generate = [
        str(binaries / "tsbs_generate_data"),
        *("--use-case=cpu-single", "--seed=1", f"--scale={HOSTS}", f"--format={name}"),
        f"--log-interval={INTERVAL_S}s",
        f"--timestamp-start={units.format_time(START_US)}",
        f"--timestamp-end={units.format_time(START_US + span_us)}",
    ]
    seconds = cpu_of(generate, folder, folder / "tsbs-rows")

    # Through its config file, which keeps the password off the command line.
    options |= {"db-name": connection["database"], "file": "tsbs-rows"}
    options |= {"workers": clients, "batch-size": batch_size}
    (folder / "config.json").write_text(json.dumps(options))
    seconds += cpu_of([str(binaries / f"tsbs_load_{name}")], folder, folder / "tsbs-log")
    (folder / "config.json").unlink()
    loaded = re.search(r"loaded (\d+) rows", (folder / "tsbs-log").read_text())
    if not loaded:
        raise RuntimeError(f"tsbs_load_{name} did not say how many rows it loaded.")
    return seconds / int(loaded[1])
