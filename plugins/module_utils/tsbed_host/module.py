"""Makes an Ansible module of a function."""

from collections.abc import Callable
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from . import HostError


def run_module(
    arguments: dict[str, dict[str, Any]],
    work: Callable[[dict[str, Any]], dict[str, Any]],
) -> None:
    """Run a module's function, and report its result or its failure.

    The function is also called in a dry run, and its parameter `check_mode` says so.
    """
    module = AnsibleModule(argument_spec=arguments, supports_check_mode=True)
    try:
        result = work(module.params | {"check_mode": module.check_mode})
    except (HostError, OSError) as error:
        module.fail_json(msg=str(error))
    else:
        module.exit_json(**result)
