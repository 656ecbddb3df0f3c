"""A container engine, images, and hosts on networks that lead nowhere but to a download proxy."""

import json
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ansible.module_utils.tsbed_host import processes

from tsbed_dev import harness
from tsbed_dev.lab.roots import Root

START_SECONDS = 60
SYSTEMD = ["systemd", "systemd-sysv", "dbus", "sudo", "ca-certificates", "iproute2"]
# Units that would reach for what a container shares with this machine.
QUIET = "systemctl mask getty.target systemd-sysctl.service systemd-modules-load.service"
# An engine that the tests start leaves this machine's firewall and routing alone.
ENGINE = ["dockerd", "--iptables=false", "--ip-forward=false", "--ip-masq=false", "--bridge=none"]
AS_A_HOST = ["--tmpfs=/run", "--tmpfs=/run/lock", "--cgroupns=private", "--env=container=docker"]
AS_A_HOST += ["--cap-add=SYS_ADMIN", "--cap-add=NET_ADMIN", "--cap-add=SYS_PTRACE"]
AS_A_HOST += ["--security-opt=apparmor=unconfined", "--security-opt=seccomp=unconfined"]
# With cgroups version 2, Docker hands the container's own tree over read-only.
INIT = "mount -o remount,rw /sys/fs/cgroup; exec /sbin/init"


class NoEngineError(Exception):
    """No container engine runs here, and none can be started."""


def docker(*arguments: object) -> str:
    """Run the client."""
    return harness.must(["docker", *arguments]).strip()


def _answers() -> bool:
    return harness.run(["docker", "info"]).returncode == 0


@contextmanager
def engine() -> Iterator[None]:
    """Use the engine that runs, or run one for a while."""
    if not (shutil.which("docker") and shutil.which("dockerd")):
        raise NoEngineError("Docker is not installed")
    if _answers():
        yield
        return
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(ENGINE, stdout=log, stderr=log) as own,
    ):
        try:
            processes.wait_until(lambda: own.poll() is not None or _answers(), START_SECONDS)
            if not _answers():
                log.seek(0)
                raise NoEngineError(f"dockerd did not start: {log.read().strip()[-300:]}")
            yield
        finally:
            own.terminate()


def image(root: Root, *changes: str) -> str:
    """Return the name of an image, which is built once and then kept by the engine."""
    name = f"tsbed-test:{root.name}"
    if harness.run(["docker", "image", "inspect", name]).returncode:
        with tempfile.TemporaryDirectory() as folder:
            root.build(Path(folder, "root.tar"))
            docker(
                "import",
                *(f"--change={change}" for change in changes),
                Path(folder, "root.tar"),
                name,
            )
    return name


def host_image(suite: str, packages: Sequence[str]) -> str:
    """Return an image that boots systemd."""
    root = Root(suite, [*SYSTEMD, *packages], [QUIET])
    return image(root, f"CMD {json.dumps(['sh', '-c', INIT])}")


@contextmanager
def network() -> Iterator[tuple[str, str]]:
    """Yield the name of a new network without a way out, and this machine's address on it."""
    name = f"tsbed-test-{secrets.token_hex(3)}"
    docker("network", "create", "--internal", name)
    try:
        yield (
            name,
            docker("network", "inspect", "--format={{(index .IPAM.Config 0).Gateway}}", name),
        )
    finally:
        docker("network", "rm", name)


@contextmanager
def host(name: str, from_image: str, networks: Sequence[str]) -> Iterator[list[str]]:
    """Boot a container, and yield its address on each network."""
    docker(
        "create",
        f"--name={name}",
        f"--hostname={name}",
        f"--network={networks[0]}",
        *AS_A_HOST,
        from_image,
    )
    try:
        for other in networks[1:]:
            docker("network", "connect", other, name)
        docker("start", name)
        state = ["docker", "exec", name, "systemctl", "is-system-running"]
        up = {"running", "degraded"}
        if not processes.wait_until(lambda: harness.run(state).stdout.strip() in up, START_SECONDS):
            raise RuntimeError(f"{name} did not boot: {harness.run(state).stdout}")
        joined = json.loads(docker("inspect", name))[0]["NetworkSettings"]["Networks"]
        yield [joined[net]["IPAddress"] for net in networks]
    finally:
        docker("rm", "--force", name)


def free_port(address: str) -> int:
    """Return a port that nothing listens on."""
    with socket.create_server((address, 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def download_proxy(address: str, folder: Path) -> Iterator[str]:
    """Yield the URL, with its login, of a proxy that logs each request to proxy.log."""
    port, password = free_port(address), secrets.token_hex(8)
    settings = {"Listen": address, "Port": port, "Timeout": 600, "MaxClients": 100}
    settings |= {"BasicAuth": f"lab {password}", "LogLevel": "Connect"}
    settings |= {"LogFile": f'"{folder / "proxy.log"}"'}
    (folder / "proxy.conf").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))
    with subprocess.Popen(["tinyproxy", "-d", "-c", folder / "proxy.conf"]) as proxy:
        try:
            yield f"http://lab:{password}@{address}:{port}"
        finally:
            proxy.kill()
