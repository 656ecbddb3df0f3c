"""Tells which Debian packages are installed: see tsbed_host/operations/packages.py."""

from tsbed.action import ModuleAction


class ActionModule(ModuleAction):
    """Arguments: the module's."""

    operation = "packages"
