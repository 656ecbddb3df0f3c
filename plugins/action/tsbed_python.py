"""Installs Python on a host that has none, which no module could do."""

from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from tsbed.action import Action
from tsbed.errors import TsbedError

PROBE = "/usr/bin/python3 -S -c 'import json' 2>/dev/null || echo absent"
# apt's configuration may hold a proxy's password, so it comes on standard input.
INSTALL = (
    'export APT_CONFIG="$(mktemp)" DEBIAN_FRONTEND=noninteractive; '
    'trap \'rm "$APT_CONFIG"\' EXIT; cat >"$APT_CONFIG"; '
    "apt-get update; apt-get install --yes --no-install-recommends python3"
)


class ActionModule(Action):
    """Argument: `apt_config`."""

    _supports_check_mode = True

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Look, and install. A host that cannot be reached is not waited for."""
        try:
            probe = self._low_level_execute_command(PROBE)
        except AnsibleConnectionFailure:
            raise
        except AnsibleError as error:  # sudo is missing, refuses, or wants a password
            probe = {"rc": 1, "stderr": str(error).strip().splitlines()[-1]}
        if probe["rc"]:
            said = (probe["stderr"] or probe["stdout"]).strip()
            raise TsbedError(
                f"tsbed needs root on this host ({said}): log in as root or as a user with sudo, "
                "and add -K if sudo asks for a password."
            )
        if "absent" not in probe["stdout"].split():
            return {}
        if self._task.check_mode:
            raise TsbedError("A dry run needs python3 on this host. A real run would install it.")
        done = self._low_level_execute_command(INSTALL, in_data=f"{args['apt_config']}\n".encode())
        if done["rc"]:
            raise TsbedError(f"Cannot install python3: {done['stderr'].strip()}")
        return {"changed": True}
