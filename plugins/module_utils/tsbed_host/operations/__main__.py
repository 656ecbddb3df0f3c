"""Runs the operation that is named as the argument, on the parameters from standard input."""

import importlib
import json
import sys

from .. import HostError
from . import count_as_under_way

if __name__ == "__main__":
    if sys.argv[1] != "lease":  # which waits for the others
        count_as_under_way()
    operation = importlib.import_module(f".{sys.argv[1]}", __package__)
    try:
        result = operation.run(json.load(sys.stdin))
    except (HostError, OSError) as error:
        result = {"failed": True, "msg": str(error)}
    print(f"\n{json.dumps(result)}")
