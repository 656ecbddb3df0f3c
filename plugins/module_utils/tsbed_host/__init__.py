"""Code that runs on the testbed's hosts. It uses the standard library only, never `tsbed`."""

from collections.abc import Callable
from typing import Any

from ansible.module_utils.basic import AnsibleModule


class HostError(Exception):
    """A failure with a message for the user."""


def run_module(
    arguments: dict[str, dict[str, Any]],
    work: Callable[[dict[str, Any]], dict[str, Any]],
    *,
    read_only: bool = False,
) -> None:
    """Run a module's function, and report its result or its failure."""
    module = AnsibleModule(argument_spec=arguments, supports_check_mode=read_only)
    try:
        result = work(module.params)
    except (HostError, OSError) as error:
        module.fail_json(msg=str(error))
    else:
        module.exit_json(**result)
