#!/usr/bin/python
"""Checks the benchmark's ports: tsbed_host/operations/network.py as a module."""

from typing import Any

from ansible.module_utils.tsbed_host.module import run_module
from ansible.module_utils.tsbed_host.operations import network

ARGUMENTS: dict[str, dict[str, Any]] = {
    "state": {"choices": ["free", "reachable"], "required": True},
    "address": {"required": True},
    "ports": {"type": "dict", "required": True},
}

if __name__ == "__main__":
    run_module(ARGUMENTS, network.run)
