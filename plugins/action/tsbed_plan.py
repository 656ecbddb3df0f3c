"""Validates the playbook's variables. Given `servers`, it also checks that the data will fit."""

from typing import Any

from tsbed import catalogue, estimate
from tsbed.action import Action
from tsbed.results import run


class ActionModule(Action):
    """Arguments: `variables`, and optionally `servers`, the facts of each by name."""

    _requires_connection = False
    _supports_check_mode = True

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Return what provisioning needs to know."""
        wish = run.request(args["variables"])
        for name, host in args.get("servers", {}).items():
            estimate.check_disk(wish.plan, name, host, keep_data=wish.keep_data)
        entries = catalogue.databases().values()
        return {
            "targets": wish.plan.targets,
            "most_clients": wish.plan.most_clients,
            "client_packages": sorted(
                {name for entry in entries for name in entry.client_packages}
            ),
        }
