"""Connects an action to a host besides its task's own.

A task has one connection, but a shared point must watch all clients at once. This has Ansible set
up another as it would for a task of that host, by private calls of the pinned ansible-core.
"""

from typing import Any

from ansible.constants import MAGIC_VARIABLE_MAPPING
from ansible.executor.task_executor import TaskExecutor
from ansible.playbook.play_context import PlayContext

from tsbed.action import Action


def _prompted_passwords(action: Action) -> dict[str, str]:
    """Return what -k and -K asked for. A password from one host's variables is for it alone."""
    return {
        key: getattr(action._play_context, field)
        for key, field in [("conn_pass", "password"), ("become_pass", "become_pass")]
        if not any(name in action.variables for name in MAGIC_VARIABLE_MAPPING[field])
    }


def to_host(action: Action, name: str) -> Action:
    """Return an action whose calls go to the named host."""
    if name == action.host_name:
        return action
    theirs = action.variables["hostvars"][name]
    variables: dict[str, Any] = {
        key: theirs[key] for key in theirs if key.startswith(("ansible_", "inventory_hostname"))
    }
    task, loader = action._task, action._loader
    templar = action._templar.copy_with_new_env(available_variables=variables)
    context = PlayContext(task.get_play(), _prompted_passwords(action))
    context = context.set_task_and_variable_override(task, variables, templar)
    context.remote_addr = context.remote_addr or name

    executor = TaskExecutor(
        None, task, variables, context, loader, action._shared_loader_obj, None, None
    )
    kind = variables.get("ansible_connection") or task.connection
    executor._connection = executor._get_connection(variables, templar, kind)
    executor._set_connection_options(variables, templar)

    other = Action(task, executor._connection, context, loader, action._templar)
    other.variables = variables
    other.host_name = name
    other.lost_seconds = action.lost_seconds
    return other
