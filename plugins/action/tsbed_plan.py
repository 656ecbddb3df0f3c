"""Validates the playbook's variables, before any host is touched."""

from typing import Any

from tsbed import preflight, storage
from tsbed.action import Action
from tsbed.errors import TsbedError
from tsbed.plan import given
from tsbed.results import run
from tsbed.workload.schema import count_within

HIGHEST_PORT = 65_535
LONGEST_WAIT_SECONDS = 86_400


class ActionModule(Action):
    """Arguments: `variables`, `servers`, `clients` and `testbed_lost_seconds`.

    A server also gives its `storage_variables`, and gets its own ports.
    """

    _requires_connection = False
    _supports_check_mode = True

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Return what provisioning needs to know."""
        # Ansible cuts `-e "db=a, b"` at the space, and keeps the rest under this name.
        if rest := self.variables.get("_raw_params"):
            raise TsbedError(
                f"-e was cut at a space, which left '{rest}' over. Quote the value once more, "
                "as in -e \"db='clickhouse, influxdb'\"."
            )
        preflight.check_proxy(self._templar.template(self.variables["testbed_proxy"]))
        plan = run.request(args["variables"]).plan
        ports = preflight.default_ports(target["database"] for target in plan.targets)
        servers, name = args["servers"], self.variables["inventory_hostname"]
        preflight.check_groups(plan.targets, servers, args["clients"])
        given(args, "testbed_lost_seconds", count_within(1, LONGEST_WAIT_SECONDS), 0)
        server = self.variables["hostvars"][name if name in servers else servers[0]]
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
