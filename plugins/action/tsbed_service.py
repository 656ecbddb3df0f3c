"""Starts, restarts cold, or stops a server: see tsbed_host/operations/service.py."""

from typing import Any

from tsbed.action import Action


class ActionModule(Action):
    """Arguments: `name`, `state`, `state_dir`, and `whole_cache` for the state that takes it."""

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Pass the arguments on."""
        return self.operate("service", args)
