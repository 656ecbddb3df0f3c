"""Tidies a host whose playbook ended early: by Ctrl-C, a kill, or a play that failed.

Ansible runs no task after that. So the task that takes a host's lease leaves a keeper: a copy of
its own process, with its connection and passwords, that only waits. A keeper locks a file, in which
it is given an order and leaves its complaint.
"""

import contextlib
import fcntl
import os
import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote

from ansible.constants import DEFAULT_LOCAL_TMP
from ansible.errors import AnsibleError
from ansible.utils.display import Display

from tsbed.errors import TsbedError

POSTS = Path(DEFAULT_LOCAL_TMP, "tsbed-keepers")
LEAVE, TIDY = b"L", b"T"
POLL_SECONDS = 0.25
# Above the time that a frozen server is given by default, before it is killed.
PATIENCE_SECONDS = 180


def _path(host: str) -> Path:
    return POSTS / quote(host, safe="")


def _keep(post: BinaryIO, ended: Callable[[], bool], tidy: Callable[[], object]) -> None:
    os.setsid()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    Display().set_queue(None)  # its reader is the playbook
    while not (ended() or os.pread(post.fileno(), 1, 0)):
        time.sleep(POLL_SECONDS)
    if os.pread(post.fileno(), 1, 0) != LEAVE:
        try:
            tidy()
        except (TsbedError, AnsibleError, OSError) as error:
            os.pwrite(post.fileno(), str(error).strip().encode(), 1)


def appoint(host: str, ended: Callable[[], bool], tidy: Callable[[], object]) -> None:
    """Leave a process that calls `tidy` once the playbook has `ended`, unless it is dismissed."""
    POSTS.mkdir(exist_ok=True)
    dismiss(host)
    with _path(host).open("x+b") as post:
        fcntl.flock(post, fcntl.LOCK_EX)
        if os.fork() == 0:
            try:
                _keep(post, ended, tidy)
            finally:
                os._exit(0)


def dismiss(host: str) -> None:
    """Let a host's keeper go."""
    with contextlib.suppress(FileNotFoundError), _path(host).open("r+b") as post:
        post.write(LEAVE)
        _path(host).unlink()


def _complaint(post: BinaryIO, deadline: float) -> str:
    while time.monotonic() < deadline:
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(post, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return post.read().decode(errors="replace")
        time.sleep(POLL_SECONDS)
    return f"it takes more than {PATIENCE_SECONDS} s"


def tidy_now() -> Iterator[str]:
    """Have the keepers that remain do their work, and yield a line for each that could not."""
    with contextlib.ExitStack() as stack:
        posts = {
            unquote(path.name): stack.enter_context(path.open("r+b", buffering=0))
            for path in sorted(POSTS.glob("*"))
        }
        for post in posts.values():
            post.write(TIDY)
        deadline = time.monotonic() + PATIENCE_SECONDS
        for host, post in posts.items():
            if complaint := _complaint(post, deadline):
                yield f"The next run will stop what is left on {host}; this one cannot: {complaint}"
