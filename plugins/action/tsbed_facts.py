"""Describes a host: see tsbed_host/operations/facts.py."""

from tsbed.action import ModuleAction


class ActionModule(ModuleAction):
    """Arguments: the module's."""

    operation = "facts"
