#!/usr/bin/python
"""Describes a host: tsbed_host/operations/facts.py as a module."""

from ansible.module_utils.tsbed_host.module import run_module
from ansible.module_utils.tsbed_host.operations import facts

ARGUMENTS = {
    "home": {"type": "path", "required": True},
    "state_dir": {"type": "path", "required": True},
    "storage_mount": {"type": "path", "required": True},
}

if __name__ == "__main__":
    run_module(ARGUMENTS, facts.run)
