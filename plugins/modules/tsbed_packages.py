#!/usr/bin/python
"""Tells which Debian packages are installed: tsbed_host/operations/packages.py as a module."""

from typing import Any

from ansible.module_utils.tsbed_host.module import run_module
from ansible.module_utils.tsbed_host.operations import packages

ARGUMENTS: dict[str, dict[str, Any]] = {
    "names": {"type": "list", "elements": "str", "required": True},
    "root": {"type": "path"},
    "versions": {"type": "dict"},
    "ours": {"type": "list", "elements": "str"},
    "pin": {"type": "bool"},
}

if __name__ == "__main__":
    run_module(ARGUMENTS, packages.run)
