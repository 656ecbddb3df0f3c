"""What the action plug-ins share: plain errors, progress lines, and a connection that may drop."""

import base64
import json
import os
import shutil
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from ansible.constants import DEFAULT_LOCAL_TMP
from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from tsbed import hostcode
from tsbed.errors import TsbedError
from tsbed.results import files

RECONNECT_PAUSE_SECONDS = 3
CLOCK_PROBES = 5
ERASE_LINE = "\r\033[K"

# Each task runs in a process of its own, so what one learns is kept in the playbook's folder.
LOST = Path(DEFAULT_LOCAL_TMP, "tsbed-lost")

T = TypeVar("T")


class HostLostError(TsbedError):
    """A host has been out of reach for too long."""


def lost_hosts() -> list[str]:
    """Return the hosts that this playbook has given up."""
    return sorted(unquote(path.name) for path in LOST.glob("*"))


def _outcome(name: str, done: Mapping[str, Any]) -> dict[str, Any]:
    if done["rc"]:
        raise TsbedError(f"The host could not run '{name}': {done['stderr'].strip()}")
    result: dict[str, Any] = json.loads(done["stdout"].splitlines()[-1])
    if result.get("failed"):
        raise TsbedError(result["msg"])
    return result


class Action(ActionBase):  # type: ignore[misc]
    """An action whose work is `perform`. A TsbedError fails the task with its message alone.

    With the argument `unless_lost`, a host that is lost is passed over: tidying up must go on.
    """

    _supports_check_mode = False
    variables: dict[str, Any]

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__(*args, **kwargs)
        self._playbook_pid = os.getppid()

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Do the work, and return the task's result."""
        raise NotImplementedError

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        """Ansible's entry point."""
        super().run(tmp, task_vars)
        self.variables = task_vars or {}
        args = dict(self._task.args)
        unless_lost = args.pop("unless_lost", False)
        try:
            return self.perform(args)
        except (TsbedError, OSError) as error:
            if unless_lost and isinstance(error, HostLostError):
                return {}
            return {"failed": True, "msg": str(error)}

    @cached_property
    def host_name(self) -> str:
        """The host that the calls go to."""
        return str(self._task.delegate_to or self.variables["inventory_hostname"])

    @cached_property
    def lost_seconds(self) -> float:
        """How long a host may be out of reach."""
        return float(self._templar.template(self.variables["testbed_lost_seconds"]))

    def _end_if_orphaned(self) -> None:
        # A worker outlives `kill -9` of its playbook, and must not write beside a resumed run.
        if os.getppid() != self._playbook_pid:
            os._exit(1)

    def persistently(self, call: Callable[[], T]) -> T:
        """Make a repeatable call to the host, connecting again for a while if that fails.

        A host that was given up once gets a single try.
        """
        began = time.monotonic()
        while True:
            try:
                return call()
            except AnsibleConnectionFailure as error:
                name = self.host_name
                if name in lost_hosts() or time.monotonic() - began > self.lost_seconds:
                    LOST.mkdir(exist_ok=True)
                    (LOST / quote(name, safe="")).touch()
                    raise HostLostError(
                        f"{name} is lost: it was out of reach for {self.lost_seconds:g} s "
                        f"(testbed_lost_seconds). {str(error).strip()}"
                    ) from None
                self.show(f"  The connection is lost; trying {name} again.", passing=True)
                time.sleep(RECONNECT_PAUSE_SECONDS)
            finally:
                self._end_if_orphaned()

    def _send_host_code(self) -> None:
        def send() -> dict[str, Any]:
            arguments = {"files": hostcode.files()}
            result: dict[str, Any] = self._execute_module(
                "tsbed_files", arguments, task_vars=self.variables
            )
            return result

        if (result := self.persistently(send)).get("failed"):
            raise TsbedError(f"{result.get('msg')} {result.get('module_stderr', '')}".strip())

    def _start(self, name: str, args: Mapping[str, Any]) -> dict[str, Any]:
        done: dict[str, Any] = self._low_level_execute_command(
            hostcode.command(name), in_data=json.dumps(args).encode()
        )
        return done

    def operate(self, name: str, args: Mapping[str, Any]) -> dict[str, Any]:
        """Run one of tsbed_host.operations on the task's host."""
        done = self.persistently(lambda: self._start(name, args))
        if done["rc"] == hostcode.ABSENT:
            self._send_host_code()
            done = self.persistently(lambda: self._start(name, args))
        return _outcome(name, done)

    def operate_once(self, name: str, args: Mapping[str, Any]) -> None:
        """Try an operation once, playbook or not. A host without the code is left as it is."""
        if (done := self._start(name, args))["rc"] != hostcode.ABSENT:
            _outcome(name, done)

    def shell(self, command: str) -> str:
        """Run a command on the task's host, and return what it printed."""
        return str(self.persistently(lambda: self._low_level_execute_command(command))["stdout"])

    def clock_offset_us(self, boot_id: str) -> int:
        """Return the host's clock less ours."""
        return self.read_clock(boot_id)[0]

    def read_clock(self, boot_id: str) -> tuple[int, int]:
        """Return that offset, and its greatest error: the quickest of a few round trips."""
        ours = Path("/proc/sys/kernel/random/boot_id")
        if ours.exists() and ours.read_text().strip() == boot_id:
            return 0, 0
        probes = []
        for _ in range(CLOCK_PROBES):
            sent = time.time_ns()
            theirs = int(self.shell("date +%s%N").split()[-1])
            received = time.time_ns()
            # Most of a round trip goes into starting the command, before the clock is read.
            probes.append((received - sent, theirs - received))
        trip, offset = min(probes)
        return offset // 1000, trip // 1000

    def unpack(self, piece: Mapping[str, Any], folder: Path) -> None:
        """Fetch the rest of an archive that an operation packed, and unpack it into a folder."""
        with tempfile.TemporaryFile(dir=files.make_folder(folder)) as archive:
            archive.write(base64.b64decode(piece["data"]))
            while offset := piece["next_offset"]:
                piece = self.operate("piece", {"archive": piece["archive"], "offset": offset})
                archive.write(base64.b64decode(piece["data"]))
            archive.seek(0)
            with tarfile.open(fileobj=archive) as tar:
                for member in tar:
                    path = (folder / member.name).resolve()
                    if path.is_relative_to(folder.resolve()) and (data := tar.extractfile(member)):
                        with (files.make_folder(path.parent) / path.name).open("wb") as file:
                            shutil.copyfileobj(data, file)
                        files.hand_to_user(path)

    @property
    def on_terminal(self) -> bool:
        """Whether the playbook's output is a terminal. A worker's own output never is."""
        try:
            return str(Path(f"/proc/{self._playbook_pid}/fd/1").readlink()).startswith(
                ("/dev/pts/", "/dev/tty")
            )
        except OSError:
            return sys.stdout.isatty()

    def show(self, line: str, *, passing: bool = False) -> None:
        """Print a line. On a terminal, the next one replaces a passing one."""
        if self.on_terminal:
            Display().display(ERASE_LINE + line + "\r" * passing, newline=not passing)
        else:
            Display().display(line)


class ModuleAction(Action):
    """Does a module's work as an `operation`, which starts in a fraction of the time.

    A dry run may leave no copy of the code on a host, so there the module itself runs.
    """

    _supports_check_mode = True
    operation: str

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Pass the arguments on."""
        if not self._task.check_mode:
            return self.operate(self.operation, args)
        result: dict[str, Any] = self._execute_module(module_args=args, task_vars=self.variables)
        return result
