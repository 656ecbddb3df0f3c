"""Runs the playbooks, real servers and tsbench, in a testbed apart from the user's own."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ansible.module_utils.tsbed_host.data import Data
from ansible.module_utils.tsbed_host.service import Service

from tsbed import paths
from tsbed.results import files
from tsbed.results.point import PASSING
from tsbed.schedule import POINT_FORMAT

# The software under testbed_home is shared; data that a user kept is not touched.
STATE_DIR = Path("/var/lib/tsbed-test")
TESTBED = {"testbed_state_dir": str(STATE_DIR), "storage_mount": str(STATE_DIR / "data")}
START_US = 1_640_995_200_000_000

Json = dict[str, Any]


def playbook_command(variables: Mapping[str, object], playbook: str = "site.yml") -> list[str]:
    """Return the command that runs a playbook in the test testbed, from the tree's root."""
    program = Path(sys.executable).with_name("ansible-playbook")
    return [str(program), playbook, "-e", json.dumps({**TESTBED, **variables}, default=str)]


def run(command: Sequence[object], **environment: str) -> subprocess.CompletedProcess[str]:
    """Run a command from the tree's root, with both outputs in `stdout`."""
    return subprocess.run(
        list(map(str, command)),
        cwd=paths.TREE,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def must(command: Sequence[object]) -> str:
    """Run a command that has to succeed, and return its output."""
    done = run(command)
    if done.returncode:
        raise RuntimeError(f"{command[0]} ended with status {done.returncode}:\n{done.stdout}")
    return done.stdout


def build_tsbench(folder: Path, sanitize: str = "") -> Path:
    """Build tsbench into a folder whose path has no spaces."""
    must(["make", "-s", "-j2", "-C", paths.TSBENCH, f"BUILD={folder}", f"SANITIZE={sanitize}"])
    return folder / "tsbench"


@contextmanager
def serving(name: str) -> Iterator[Service]:
    """Run a provisioned target on fresh data."""
    service = Service(STATE_DIR, name)
    service.stop()
    Data(service).restore(reuse=False)
    try:
        service.start()
        yield service
    finally:
        service.stop()
        Data(service).delete()


def target_of(service: Service) -> Json:
    """Return a service as a point file's `target`."""
    return {**service.facts["connection"], "password_file": service.facts["password_file"]}


def dataset(sensors: int, ticks: int, interval_s: int = 60) -> Json:
    """Return a point file's `dataset`."""
    return {
        "seed": 1,
        "sensors": sensors,
        "ticks": ticks,
        "start_us": START_US,
        "interval_us": interval_s * 1_000_000,
    }


def load(rows: int, clients: int, batch_size: int, **group: object) -> Json:
    """Return the part of a point file that loads rows into an empty table and checks them."""
    writers = {"clients": clients, "write": {"batch_size": batch_size, "rows": rows}, **group}
    return {"table": {"reset": True, "rows": rows}, "groups": [writers]}


@dataclass(frozen=True)
class Tsbench:
    """A build of tsbench, and the folder that it leaves its files in."""

    program: Path
    folder: Path

    def command(self, point: Json) -> list[str]:
        """Write a point file, and return the command that runs it."""
        for name in ("result.json", "ops.csv", "answers.jsonl"):
            (self.folder / name).unlink(missing_ok=True)
        files.write_json(self.folder / "point.json", {"format": POINT_FORMAT, **point})
        folder = str(self.folder)
        return [str(self.program), "--recordings", folder, f"{folder}/point.json", folder]

    def result(self) -> Json:
        """Return the result of the last point."""
        result: Json = files.read_json(self.folder / "result.json")
        return result

    def run(self, point: Json, **environment: str) -> Json:
        """Run a point. A crash, a sanitizer's report or a misleading exit status is an error."""
        done = run(self.command(point), **environment)
        if (self.folder / "result.json").exists() and "Sanitizer" not in done.stdout:
            result = self.result()
            if done.returncode == (result["status"] not in PASSING):
                return result
        raise RuntimeError(f"tsbench ended with status {done.returncode}:\n{done.stdout}")

    def execute(self, target: Json, *statements: str) -> list[dict[str, str]]:
        """Run statements through the driver's `exec`, and return their rows."""
        target = target | {"statements": {"describe": list(statements)}}
        result = self.run({"target": target, "dataset": dataset(1, 1), "describe": True})
        if result["status"] != "verified":
            raise RuntimeError(result["message"])
        rows: list[dict[str, str]] = result["described"]
        return rows
