"""Puts a stopped server's data folder into a state: see tsbed_host/operations/data.py."""

from typing import Any

from tsbed.action import Action


class ActionModule(Action):
    """Arguments: `name`, `state`, `state_dir`, and `reuse` for the state that takes it."""

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Pass the arguments on."""
        return self.operate("data", args)
