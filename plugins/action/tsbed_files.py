"""Puts folders and rendered files in place: see tsbed_host/operations/files.py."""

from tsbed.action import ModuleAction


class ActionModule(ModuleAction):
    """Arguments: the module's."""

    operation = "files"
