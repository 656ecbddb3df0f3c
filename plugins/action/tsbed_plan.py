"""Validates the playbook's variables, before any host is touched."""

from typing import Any

from tsbed import preflight, storage
from tsbed.action import Action
from tsbed.errors import TsbedError
from tsbed.plan import given
from tsbed.results import run
from tsbed.workload.schema import count_within

HIGHEST_PORT = 65_535


class ActionModule(Action):
    """Arguments: `variables`, `servers`, `clients`, and on a server its `storage_variables`."""

    _requires_connection = False
    _supports_check_mode = True

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Return what provisioning needs to know."""
        plan = run.request(args["variables"]).plan
        ports = preflight.default_ports(target["database"] for target in plan.targets)
        if len(args["servers"]) != 1 or len(args["clients"]) != 1:
            raise TsbedError(
                "The groups `servers` and `clients` need one host each; it may be the same one."
            )
        server = self.variables["hostvars"][args["servers"][0]]
        return {
            "targets": plan.targets,
            "most_clients": plan.most_clients,
            **plan.client_needs(),
            "ports": {
                name: given(server, name, count_within(1024, HIGHEST_PORT), port)
                for name, port in ports.items()
            },
            "storage": args["storage_variables"] and storage.layout(args["storage_variables"]),
        }
