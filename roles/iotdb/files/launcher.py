"""Runs IoTDB's ConfigNode and DataNode as one server.

Both are its children, so that their CPU time and memory are counted. It ends when either does, and
they when it is killed. The file `state` in the run folder says `ready` once a statement would be
served without a retry. On an empty data folder it first replaces root's well-known password, and
creates the database.
"""

import argparse
import hashlib
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

NODES = {
    "confignode": "org.apache.iotdb.confignode.service.ConfigNode",
    "datanode": "org.apache.iotdb.db.service.DataNode",
}
EVENTS = {signal.SIGTERM, signal.SIGINT, signal.SIGCHLD}
POLL_SECONDS = 0.05
STOP_POLL_SECONDS = 0.2
CALL_SECONDS = 60
FIRST_PASSWORD = "root"  # noqa: S105
# Thrift's types, and IoTDB's status of success.
I32, I64, STRING, STRUCT = 8, 10, 11, 12
SUCCESS = 200


class RefusedError(Exception):
    """The server answered a call with a failure."""


def field(number: int, kind: int, value: bytes) -> bytes:
    """Return a field in Thrift's binary protocol."""
    return struct.pack(">bh", kind, number) + value


def string(text: str) -> bytes:
    """Return a text in Thrift's binary protocol."""
    return struct.pack(">i", len(text.encode())) + text.encode()


class Session:
    """Just enough of the client's protocol to run a statement as root."""

    def __init__(self, address: tuple[str, int]) -> None:
        with socket.create_connection(address, CALL_SECONDS) as connection:
            self.stream = connection.makefile("rwb")

    def close(self) -> None:
        """Hang up."""
        self.stream.close()

    def _call(self, name: str, arguments: bytes) -> bytes:
        head = b"\x80\x01\x00\x01" + string(name) + bytes(4)
        self.stream.write(struct.pack(">i", len(head + arguments) + 1) + head + arguments + b"\0")
        self.stream.flush()
        return self.stream.read(int.from_bytes(self.stream.read(4), "big"))[len(head) :]

    def _request(self, name: str, *fields: bytes) -> bytes:
        reply = self._call(name, field(1, STRUCT, b"".join(fields) + b"\0"))
        status = field(0, STRUCT, field(1, STRUCT, field(1, I32, struct.pack(">i", SUCCESS))))
        if not reply.startswith(status):
            raise RefusedError(f"{name} failed: {reply[len(status) :][:300]!r}")
        return reply

    def log_in(self, password: str) -> None:
        """Open the session, which the server then knows by its connection."""
        texts = enumerate(["UTC", "root", password], start=2)
        version = field(1, I32, struct.pack(">i", 2))
        self._request("openSession", version, *(field(n, STRING, string(t)) for n, t in texts))

    def run(self, statement: str) -> bytes:
        """Return a statement's reply, undecoded."""
        handle = self._call("requestStatementId", field(1, I64, bytes(8)))[3:11]
        return self._request(
            "executeStatementV2",
            field(1, I64, bytes(8)),
            field(2, STRING, string(statement)),
            field(3, I64, handle),
        )


class Server:
    """The two processes, and what they must have done to be ready."""

    def __init__(self, given: argparse.Namespace) -> None:
        self.given = given
        self.password = given.password_file.read_text().strip()
        self.fresh = not any(given.data.iterdir())
        self.obstacle = ""
        self.nodes = {node: self._start(node) for node in NODES}

    def _archive(self, node: str) -> Path:
        """Return where a node's parsed classes are kept. They fit one JVM and one set of jars."""
        sources = [self.given.java.resolve(), self.given.jars]
        stamps = repr([(path, path.stat().st_ctime_ns) for path in sources]).encode()
        return Path(self.given.run, f"{node}-{hashlib.sha256(stamps).hexdigest()[:12]}.jsa")

    def _start(self, node: str) -> subprocess.Popen[bytes]:
        archive = self._archive(node)
        if archive.exists():
            sharing = f"-XX:SharedArchiveFile={archive}"
        else:
            for stale in archive.parent.glob(f"{node}-*"):
                stale.unlink()
            sharing = f"-XX:ArchiveClassesAtExit={archive}.part"
        jars = os.pathsep.join(sorted(map(str, self.given.jars.glob("*.jar"))))
        options = [f"@{self.given.config / node}.options", sharing, "-Xlog:cds*=off"]
        return subprocess.Popen(
            ["setpriv", "--pdeathsig=KILL", self.given.java, *options, NODES[node], "-s"],
            cwd=self.given.data,
            env=os.environ | {"CLASSPATH": jars},
            preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, EVENTS),  # noqa: PLW1509
        )

    def ready(self) -> bool:
        """Tell whether the ConfigNode has heard from the DataNode and from each of its regions."""
        try:
            with closing(Session((self.given.host, self.given.port))) as session:
                session.log_in(FIRST_PASSWORD if self.fresh else self.password)
                states = session.run("SHOW DATANODES") + session.run("SHOW REGIONS")
                regions = sum(states.count(string(f"{kind}Region")) for kind in ("Schema", "Data"))
                if states.count(string("Running")) <= regions:
                    return False
                if self.fresh:
                    session.run(f"ALTER USER root SET PASSWORD '{self.password}'")
                    session.run(f"CREATE DATABASE {self.given.database}")
        except ConnectionError:
            return False
        except (OSError, RefusedError) as error:
            obstacle = str(error).replace(self.password, "***")
            if obstacle != self.obstacle:
                print(f"launcher: not ready yet: {obstacle}", file=sys.stderr)
            self.obstacle = obstacle
            return False
        return True

    def ended(self) -> list[str]:
        """Return the nodes that have ended."""
        return [node for node, process in self.nodes.items() if process.poll() is not None]

    def _datanode_listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.given.internal_port)) == 0

    def stop(self) -> None:
        """End both nodes. If one hangs, whoever runs the service kills all."""
        # The DataNode flushes, tells the ConfigNode, and closes this port. The rest can overlap.
        self.nodes["datanode"].terminate()
        while self.nodes["datanode"].poll() is None and self._datanode_listens():
            time.sleep(STOP_POLL_SECONDS)
        self.nodes["confignode"].terminate()
        for node, process in self.nodes.items():
            status = process.wait()
            archive = self._archive(node)
            part = Path(f"{archive}.part")
            if status == 128 + signal.SIGTERM and part.exists():
                part.rename(archive)


def main(given: argparse.Namespace) -> int:
    """Serve until stopped."""
    if not os.access(given.data, os.W_OK):
        sys.exit(f"Cannot reach {given.data}. Let others enter the folders above it (chmod o+x).")
    state, scratch = given.run / "state", given.run / "tmp"
    state.write_text("starting\n")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    signal.pthread_sigmask(signal.SIG_BLOCK, EVENTS)
    server = Server(given)
    ready = False
    try:
        while not (ended := server.ended()):
            if not ready and (ready := server.ready()):
                state.write_text("ready\n")
            event = signal.sigtimedwait(EVENTS, 3600 if ready else POLL_SECONDS)
            if event and event.si_signo != signal.SIGCHLD:
                return 0
    finally:
        state.write_text("stopped\n")
        server.stop()
    sys.exit(f"launcher: the {ended[0]} ended with status {server.nodes[ended[0]].returncode}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("java", "jars", "config", "data", "run", "password-file"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    for name in ("port", "internal-port"):
        parser.add_argument(f"--{name}", type=int, required=True)
    for name in ("host", "database"):
        parser.add_argument(f"--{name}", required=True)
    sys.exit(main(parser.parse_args()))
