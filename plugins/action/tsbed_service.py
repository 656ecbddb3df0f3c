"""Starts, restarts cold, or stops a server: see tsbed_host/operations/service.py."""

from typing import Any

from tsbed.action import Action


class ActionModule(Action):
    """Arguments: `name`, `state`, `state_dir`, perhaps `data`, and what those states take."""

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Pass the arguments on."""
        return self.operate("service", args)
