"""Processes by identity, so that a signal can never reach one that merely reuses an id."""

import contextlib
import os
import signal
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

POLL_SECONDS = 0.01
KILL_SECONDS = 60


class Process(NamedTuple):
    """A line of /proc/PID/stat. Times are in clock ticks."""

    pid: int
    name: str
    state: str
    parent: int
    own_cpu: int
    reaped_cpu: int
    threads: int
    born: int

    @property
    def identity(self) -> tuple[int, int]:
        """What tells it from a later process with its id."""
        return self.pid, self.born

    @property
    def gone(self) -> bool:
        """Whether it has ended, and only waits to be reaped."""
        return self.state in "ZX" and self.threads <= 1


def read(pid: int) -> Process | None:
    """Return a process, or None if there is none."""
    try:
        line = Path(f"/proc/{pid}/stat").read_text(errors="replace")
    except OSError:
        return None
    head, _, tail = line.rpartition(") ")
    fields = tail.split()
    user, system, child_user, child_system = map(int, fields[11:15])
    return Process(
        pid=pid,
        name=head.partition("(")[2],
        state=fields[0],
        parent=int(fields[1]),
        own_cpu=user + system,
        reaped_cpu=child_user + child_system,
        threads=int(fields[17]),
        born=int(fields[19]),
    )


def running(pid: int, born: int) -> Process | None:
    """Return the process of that identity, if it still runs."""
    process = read(pid)
    return process if process and process.born == born and not process.gone else None


def everything() -> list[Process]:
    """Return every running process."""
    found = (read(int(entry.name)) for entry in Path("/proc").iterdir() if entry.name.isdigit())
    return [process for process in found if process and not process.gone]


def descendants(pid: int, among: list[Process]) -> list[Process]:
    """Return a process's children, theirs, and so on."""
    children = [process for process in among if process.parent == pid]
    return children + [other for child in children for other in descendants(child.pid, among)]


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    """Poll a condition; return whether it came true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def send(processes: Iterable[Process], number: signal.Signals) -> None:
    """Signal those that still run. A frozen process is woken, so that it can obey."""
    for process in processes:
        with contextlib.suppress(ProcessLookupError):
            if running(*process.identity):
                os.kill(process.pid, number)
                os.kill(process.pid, signal.SIGCONT)


def see_gone(processes: list[Process], seconds: float) -> bool:
    """Wait for processes to end, kill those that do not, and return whether all are gone."""

    def gone() -> bool:
        return not any(running(*process.identity) for process in processes)

    if wait_until(gone, seconds):
        return True
    send(processes, signal.SIGKILL)
    return wait_until(gone, KILL_SECONDS)


def boot_id() -> str:
    """Return what changes with every boot, and differs between machines."""
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
