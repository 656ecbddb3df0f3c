#!/usr/bin/python
"""Reads on in an archive that another module packed. Unlike `fetch`, its memory is bounded."""

from pathlib import Path

from ansible.module_utils.tsbed_host import bundle, run_module

ARGUMENTS = {
    "archive": {"type": "path", "required": True},
    "offset": {"type": "int", "required": True},
}

if __name__ == "__main__":
    run_module(
        ARGUMENTS,
        lambda params: bundle.piece(Path(params["archive"]), params["offset"]),
        read_only=True,
    )
