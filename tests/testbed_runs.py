"""Runs the playbook as a user would, and looks at what it leaves."""

import contextlib
import json
import os
import pwd
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from ansible.module_utils.tsbed_host import processes

import oracle
from tsbed import catalogue, paths, requirements
from tsbed_dev import harness

DATABASES = catalogue.default_names()
PATIENCE_SECONDS = 1800
# PROVISIONED=a,b names targets that need no provisioning, to save time while working on a driver.
_provisioned = set(os.environ.get("PROVISIONED", "").split(","))


def needs_conda():
    if not requirements.conda_client().met:
        pytest.skip("MongoDB needs micromamba, mamba or conda")


def provision(*targets):
    if any("mongodb" in name for name in targets):
        needs_conda()
    if missing := [name for name in targets if name not in _provisioned]:
        variables = {"scale": "smoke", "db": missing}
        harness.must(harness.playbook_command(variables, "playbooks/provision.yml"))
        _provisioned.update(missing)


def in_a_foreign_container(folder):
    """There our user's id may be anybody's. Ours share this machine's network or its processes."""
    return not any((folder / "ns" / ns).samefile(f"/proc/self/ns/{ns}") for ns in ("pid", "net"))


def our_processes():
    """The command lines of all that a testbed runs, by process id."""
    uid = pwd.getpwnam("_tsbed").pw_uid
    found = {}
    for process in processes.everything():
        try:
            folder = Path(f"/proc/{process.pid}")
            line = (folder / "cmdline").read_text(errors="replace").replace("\0", " ")
            ours = folder.stat().st_uid == uid or (
                process.name == "supervisord" and "tsbed" in line
            )
            if ours and not in_a_foreign_container(folder):
                found[process.pid] = line
        except OSError:
            continue
    return found


def folders(state):
    """The variables of a further testbed, whose state and data lie in one folder."""
    return {"testbed_state_dir": state, "storage_mount": state / "data"}


def recorded_pid(name):
    return json.loads((harness.STATE_DIR / "processes" / f"{name}.json").read_text())[1]


def server_pid():
    return int((harness.STATE_DIR / "server.pid").read_text())


@contextlib.contextmanager
def small_disk(folder):
    """Mount a file system that a test can fill."""
    folder.mkdir(parents=True, exist_ok=True)
    harness.must(["mount", "-t", "tmpfs", "-o", "size=2g,mode=755", "tsbed-test", folder])
    try:
        yield
    finally:
        harness.must(["umount", folder])
        with contextlib.suppress(OSError):
            folder.rmdir()


def fill_the_disk(disk, data):
    """Shrink a small disk, so that it is soon done, and fill it from within a data folder."""
    size = shutil.disk_usage(disk).used + (200 << 20)
    harness.must(["mount", "-o", f"remount,size={size}", disk])
    with (data / "filler").open("wb", buffering=0) as filler, contextlib.suppress(OSError):
        while True:
            filler.write(bytes(1 << 20))


class Playbook:
    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "output"
        self.results = folder / "run"
        self.process = None
        self.prefix = []

    def start(self, playbook="site.yml", *arguments, **variables):
        """Start it in the background. Unless told otherwise, the run's id is `run`."""
        variables = {"results_dir": self.folder, "run_id": "run"} | variables
        self.results = variables["results_dir"] / variables["run_id"]
        command = [*harness.playbook_command(variables, playbook), *arguments]
        self.began = time.time()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.prefix, *command],
                cwd=paths.TREE,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def wait(self):
        return self.process.wait(PATIENCE_SECONDS)

    def run(self, *arguments, **variables):
        self.start(*arguments, **variables)
        return self.wait()

    def passes(self, *arguments, **variables):
        assert self.run(*arguments, **variables) == 0, self.output

    def wait_for(self, condition, pause=0.05):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert self.process.poll() is None or condition(), self.output
            assert time.monotonic() < deadline, self.output
            time.sleep(pause)

    def wait_for_text(self, text):
        self.wait_for(lambda: text in self.output)

    def wait_for_phase(self, turn, phase, job="*", state=harness.STATE_DIR, past=0):
        """Wait until tsbench is under way in a phase, with much of it left."""

        def under_way():
            for path in state.glob(f"runs/*/{turn}/{job}/progress.json"):
                with contextlib.suppress(OSError):
                    report = json.loads(path.read_text())
                    early = past < report["done"] < report["total"] * 0.6
                    if report["phase"] == phase and early and path.stat().st_mtime > self.began:
                        return True
            return False

        self.wait_for(under_way)

    def end(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.wait()

    @property
    def output(self):
        return self.log.read_text()

    @property
    def summary(self):
        return oracle.read_csv(self.results / "summary.csv")

    @property
    def statuses(self):
        return [(row["db"], row["step"], row["status"]) for row in self.summary]

    @property
    def manifest(self):
        return json.loads((self.results / "manifest.json").read_text())
