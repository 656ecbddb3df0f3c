"""Minimal Debian systems, built here, so that no test needs a registry of images."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tsbed_dev import harness

LOCAL_AUTHORITIES = Path("/usr/local/share/ca-certificates")


@dataclass(frozen=True)
class Root:
    """A suite with some packages, after some shell commands have run inside it."""

    suite: str
    packages: Sequence[str]
    commands: Sequence[str] = ()

    @property
    def name(self) -> str:
        """What tells this recipe from any other."""
        return f"{self.suite}-{hashlib.sha256(repr(self).encode()).hexdigest()[:12]}"

    def build(self, target: Path) -> None:
        """Make a folder, or a tar file if the name says so."""
        hooks = [f"--customize-hook=chroot \"$1\" sh -ec '{command}'" for command in self.commands]
        # A lab's proxy may sign with an authority of its own, which its hosts then trust.
        if "ca-certificates" in self.packages and LOCAL_AUTHORITIES.is_dir():
            hooks.append(f"--customize-hook=sync-in {LOCAL_AUTHORITIES} {LOCAL_AUTHORITIES}")
            hooks.append('--customize-hook=chroot "$1" update-ca-certificates')
        options = [
            "--variant=apt",
            "--dpkgopt=force-unsafe-io",
            f"--include={','.join(self.packages)}",
        ]
        options.append("--keyring=/usr/share/keyrings/debian-archive-keyring.gpg")
        harness.must(["unshare", "--mount", "mmdebstrap", *options, *hooks, self.suite, target])
