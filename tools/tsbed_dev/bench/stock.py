"""Each driver's stock client, sending tsbench's rows and batches from prebuilt bytes."""

import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ansible.module_utils.tsbed_host.service import Service
from numpy.typing import NDArray

from tsbed import rows as generator
from tsbed_dev.harness import Json

Rows = NDArray[np.int64]
POSTGRES_EPOCH_US = 946_684_800_000_000


def read_rows(dataset: Json) -> Rows:
    """Return a dataset as columns of time, sensor and value."""
    with subprocess.Popen(generator.command(dataset), stdout=subprocess.PIPE, text=True) as process:
        return np.loadtxt(process.stdout or [], dtype=np.int64, delimiter=",", skiprows=1)


def _text(text: str) -> bytes:
    return bytes([len(text)]) + text.encode()


def _native(rows: Rows) -> bytes:
    count, number = bytearray(), len(rows)
    while number:
        count.append(number & 0x7F | (0x80 if number > 0x7F else 0))
        number >>= 7
    columns = [
        ("time", "DateTime64(6, 'UTC')", "<i8"),
        ("sensor_id", "Int64", "<i8"),
        ("value", "Float64", "<f8"),
    ]
    return bytes([len(columns), *count]) + b"".join(
        _text(name) + _text(kind) + rows[:, i].astype(layout).tobytes()
        for i, (name, kind, layout) in enumerate(columns)
    )


def _lines(rows: Rows) -> bytes:
    return "".join(
        f"sensor_data,sensor_id={s} value={v} {t}\n" for t, s, v in rows.tolist()
    ).encode()


def _copy(rows: Rows) -> bytes:
    tuples = np.empty(len(rows), dtype=">i2,>i4,>i8,>i4,>i8,>i4,>f8")
    fields = [3, 8, rows[:, 0] - POSTGRES_EPOCH_US, 8, rows[:, 1], 8, rows[:, 2]]
    for index, values in enumerate(fields):
        tuples[f"f{index}"] = values
    return b"PGCOPY\n\xff\r\n\0" + bytes(8) + tuples.tobytes() + b"\xff\xff"


def password_of(service: Service) -> str:
    """Return the testbed's password."""
    return Path(service.facts["password_file"]).read_text().strip()


def _curl(service: Service, batches: Sequence[Path], script: Path, path: str) -> list[str]:
    """One process, so that all its batches share a connection. The script holds the password."""
    base = service.facts["ready"]["url"].removesuffix("/ping")
    login = f'user = "{service.facts["connection"]["user"]}:{password_of(service)}"'
    common = f'{login}\nnoproxy = "*"\nheader = "Expect:"\nfail\nsilent\nshow-error\n'
    requests = [f'{common}url = "{base}/ping"\n']
    requests += [f'{common}url = "{base}{path}"\ndata-binary = "@{batch}"\n' for batch in batches]
    script.write_text("next\n".join(requests))
    return ["curl", "--fail-early", "--config", str(script)]


def _curl_native(service: Service, batches: Sequence[Path], script: Path) -> list[str]:
    database = service.facts["connection"]["database"]
    return _curl(
        service,
        batches,
        script,
        f"/?database={database}&query=INSERT+INTO+sensor_data+FORMAT+Native",
    )


def _curl_lines(service: Service, batches: Sequence[Path], script: Path) -> list[str]:
    database = service.facts["connection"]["database"]
    return _curl(service, batches, script, f"/write?precision=u&db={database}")


def _psql(service: Service, batches: Sequence[Path], script: Path) -> list[str]:
    connection = service.facts["connection"]
    script.write_text(
        "".join(f"\\copy sensor_data FROM '{batch}' (FORMAT binary)\n" for batch in batches)
    )
    words = {key: connection[key] for key in ("host", "port", "user")} | {
        "dbname": connection["database"]
    }
    address = " ".join(f"{key}={value}" for key, value in words.items())
    return ["psql", "-qX", "-v", "ON_ERROR_STOP=1", "-f", str(script), f"{address} sslmode=disable"]


@dataclass(frozen=True)
class _Client:
    encode: Callable[[Rows], bytes]
    command: Callable[[Service, Sequence[Path], Path], list[str]]


CLIENTS = {
    "clickhouse": _Client(_native, _curl_native),
    "influxdb": _Client(_lines, _curl_lines),
    "postgresql": _Client(_copy, _psql),
}


class StockLoad:
    """Batch k goes to client k mod clients, as in tsbench."""

    def __init__(
        self, service: Service, rows: Rows, clients: int, batch_size: int, folder: Path
    ) -> None:
        client = CLIENTS[service.facts["connection"]["driver"]]
        batches = []
        for first in range(0, len(rows), batch_size):
            batches.append(folder / f"batch-{first}")
            batches[-1].write_bytes(client.encode(rows[first : first + batch_size]))
        self._environment = {"PATH": "/usr/bin:/bin", "PGPASSWORD": password_of(service)}
        self._loading = [
            client.command(service, batches[i::clients], folder / f"load-{i}")
            for i in range(clients)
        ]
        self._idle = [client.command(service, [], folder / f"idle-{i}") for i in range(clients)]

    def _time(self, commands: list[list[str]]) -> float:
        began = time.perf_counter()
        processes = [
            subprocess.Popen(c, env=self._environment, stdout=subprocess.DEVNULL) for c in commands
        ]
        statuses = [process.wait() for process in processes]
        if any(statuses):
            raise RuntimeError(f"{commands[0][0]} ended with status {max(statuses)}.")
        return time.perf_counter() - began

    def seconds(self) -> float:
        """Load the rows. Starting and logging in are taken off, as tsbench does not time them."""
        starting = min(self._time(self._idle) for _ in range(3))
        return self._time(self._loading) - starting
