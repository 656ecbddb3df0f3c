"""Logging in to a test host as an ordinary user with sudo."""

from dataclasses import dataclass
from pathlib import Path

from tsbed_dev import harness
from tsbed_dev.harness import Json

USER = "operator1"
OPTIONS = ["-oUserKnownHostsFile=/dev/null", "-oStrictHostKeyChecking=no", "-oLogLevel=ERROR"]


def make_key(folder: Path) -> Path:
    """Return a new private key; its public half is beside it, as key.pub."""
    harness.must(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key"])
    return folder / "key"


def account_commands(key: Path, password: str | None) -> str:
    """Return the shell commands that create the user. With a password, sudo asks for it."""
    rule = "ALL=(ALL) ALL" if password else "ALL=(ALL) NOPASSWD:ALL"
    return (
        f"useradd --create-home {USER}; echo {USER}:{password or 'unused'} | chpasswd; "
        f'echo "{USER} {rule}" >/etc/sudoers.d/{USER}; mkdir /home/{USER}/.ssh; '
        f'echo "{key.with_suffix(".pub").read_text().strip()}" >/home/{USER}/.ssh/authorized_keys'
    )


@dataclass(frozen=True)
class Login:
    """Where a host answers."""

    address: str
    key: Path
    port: int = 22

    def command(self, line: str) -> list[object]:
        """Return the command that runs a line of shell there."""
        return ["ssh", *OPTIONS, "-i", self.key, "-p", self.port, f"{USER}@{self.address}", line]

    def variables(self) -> Json:
        """Return the host's entry in an inventory."""
        return {
            "ansible_host": self.address,
            "ansible_port": self.port,
            "ansible_user": USER,
            "ansible_ssh_private_key_file": str(self.key),
            "ansible_ssh_common_args": " ".join(OPTIONS),
            "ansible_timeout": 120,
        }
