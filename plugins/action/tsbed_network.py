"""Checks the benchmark's ports: see tsbed_host/operations/network.py."""

from tsbed.action import ModuleAction


class ActionModule(ModuleAction):
    """Arguments: the module's."""

    operation = "network"
