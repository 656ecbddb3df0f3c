"""Makes, or hands on, the testbed's password: see tsbed_host/operations/password.py."""

from typing import Any

from tsbed.action import Action
from tsbed.errors import TsbedError


class ActionModule(Action):
    """Arguments: `path`, `group`, and on all hosts but the first server the password `given`."""

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Pass the arguments on."""
        try:
            return self.operate("password", args)
        except TsbedError as error:
            self.show(str(error))  # the task's own output is hidden
            raise
