"""Removes a run's files from a host."""

from typing import Any

from tsbed.action import Action


class ActionModule(Action):
    """Arguments: `state_dir`, and the run's `uid`."""

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Pass the arguments on."""
        return self.operate("discard", args)
