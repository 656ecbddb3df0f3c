#!/usr/bin/python
"""Puts folders and rendered files in place: tsbed_host/operations/files.py as a module."""

from ansible.module_utils.tsbed_host.module import run_module
from ansible.module_utils.tsbed_host.operations import files

ARGUMENTS = {
    "files": {
        "type": "list",
        "elements": "dict",
        "required": True,
        "options": {
            "path": {"type": "path", "required": True},
            "mode": {"required": True},
            "owner": {},
            "group": {},
            "content": {},
        },
    }
}

if __name__ == "__main__":
    run_module(ARGUMENTS, files.run)
