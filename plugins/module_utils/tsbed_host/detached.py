"""Programs that outlive the module that starts them. Only what is recorded here is ever ended."""

import json
import os
import pwd
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from . import HostError, processes

STOP_SECONDS = 10
PATH = f"/usr/sbin:/sbin:{os.defpath}:/usr/local/bin"


class Detached:
    """One named program; starting it again ends the one before."""

    def __init__(self, state_dir: Path, name: str) -> None:
        self.name = name
        self.record = state_dir / "processes" / f"{name}.json"

    def process(self) -> processes.Process | None:
        """Return the process, if it runs."""
        try:
            boot, pid, born = json.loads(self.record.read_text())
        except (FileNotFoundError, ValueError):
            return None
        return processes.running(pid, born) if boot == processes.boot_id() else None

    def start(
        self, command: Sequence[str], log: Path, user: str = "root", hold: Sequence[int] = ()
    ) -> "subprocess.Popen[bytes]":
        """Start it in the folder of its log, with a clean environment: no proxy, no locale.

        It inherits the descriptors in `hold`.
        """
        self.stop()
        account = pwd.getpwnam(user)
        self.record.parent.mkdir(exist_ok=True)
        # Without a cache folder, Glances would log to a fixed name in /tmp.
        environment = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(log.parent))
        with log.open("ab") as output:
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=log.parent,
                env=environment | {"PATH": PATH, "TZ": "UTC"},
                user=account.pw_uid,
                group=account.pw_gid,
                extra_groups=[],
                umask=0o022,
                pass_fds=hold,
                start_new_session=True,
            )
        if process := processes.read(child.pid):
            self.record.write_text(json.dumps([processes.boot_id(), *process.identity]))
        return child

    def stop(self) -> bool:
        """End it, and return whether it was running."""
        process = self.process()
        if process:
            processes.send([process], signal.SIGTERM)
            if not processes.see_gone([process], STOP_SECONDS):
                raise HostError(f"{self.name} (process {process.pid}) does not end, even killed.")
        self.record.unlink(missing_ok=True)
        return process is not None


def log_tail(log: Path, lines: int = 15) -> str:
    """Return the end of a log."""
    try:
        with log.open("rb") as file:
            file.seek(max(0, log.stat().st_size - 8192))
            return "\n".join(file.read().decode(errors="replace").splitlines()[-lines:])
    except FileNotFoundError:
        return ""
