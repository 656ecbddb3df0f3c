"""meter.py PID_FILE OUTPUT: samples the CPU time, memory and disk traffic of a server's processes.

Glances sees the whole machine once a second, and many points are shorter than that. The server is
the process named in PID_FILE, which changes with a restart, and its children.
"""

import os
import sys
import time
from pathlib import Path

PERIOD_SECONDS = 0.05
TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
# Reading memory costs more with every process; it is put off so as to stay under 0.5% of a core.
MEMORY_PAUSE_FACTOR = 200


def read(path: str) -> bytes:
    """Read a small file with as little work as Python allows."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 65536)
    finally:
        os.close(descriptor)


def cpu_seconds(root: int, children: list[int]) -> float:
    """Add up the living, to the nanosecond, and those that the first process has reaped."""
    reaped = read(f"/proc/{root}/stat").rpartition(b") ")[2].split()[13:15]
    total = sum(map(int, reaped)) / TICKS_PER_SECOND
    for pid in (root, *children):
        total += time.clock_gettime(~pid << 3 | 2)  # the clock of clock_getcpuclockid(3)
    return total


def memory_bytes(pids: list[int]) -> int:
    """Add up private memory, and shared memory once. The page cache is left out."""
    private = shared = 0
    for pid in pids:
        status = read(f"/proc/{pid}/status")
        anonymous, segment = (
            int(status.partition(key)[2].split(maxsplit=1)[0]) if key in status else 0
            for key in (b"RssAnon:", b"RssShmem:")
        )
        private += anonymous
        shared = max(shared, segment)
    return (private + shared) * 1024


def io_bytes(pids: list[int]) -> int | None:
    """Add up what they, and the children that they have reaped, read from and wrote to disk."""
    try:
        reports = [read(f"/proc/{pid}/io") for pid in pids]
    except (PermissionError, FileNotFoundError):
        return None  # a program with capabilities hides it, and some kernels do not count it
    return sum(
        int(report.partition(key)[2].split(maxsplit=1)[0])
        for report in reports
        for key in (b"\nread_bytes:", b"\nwrite_bytes:")
    )


def main(pid_file: str, output: str) -> None:
    """Sample until ended by a signal."""
    memory, memory_due = 0, 0.0
    with Path(output).open("w", buffering=1) as log:
        log.write("time_us,pid,cpu_s,memory_bytes,io_bytes\n")
        while True:
            try:
                root = int(read(pid_file))
                children = list(map(int, read(f"/proc/{root}/task/{root}/children").split()))
                # Before the CPU time, which fails if a process has ended meanwhile.
                io = io_bytes([root, *children])
                cpu = cpu_seconds(root, children)
                if time.monotonic() >= memory_due:
                    began = time.thread_time()
                    memory = memory_bytes([root, *children])
                    memory_due = (
                        time.monotonic() + (time.thread_time() - began) * MEMORY_PAUSE_FACTOR
                    )
                now = time.time_ns() // 1000
                log.write(f"{now},{root},{cpu:.6f},{memory},{'' if io is None else io}\n")
            except (OSError, ValueError):
                # The server is down, or a process ended under our eyes: try again soon.
                time.sleep(PERIOD_SECONDS / 10)
            else:
                time.sleep(PERIOD_SECONDS)


if __name__ == "__main__":
    main(*sys.argv[1:])
