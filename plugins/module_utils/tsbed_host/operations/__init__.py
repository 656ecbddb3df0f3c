"""What action plug-ins ask of a host. Each has `run(params)`, from JSON to JSON.

They are not Ansible modules because a module compiles its whole runtime on every call, which takes
half a second of a processor that may be the one being measured. tsbed.action keeps a copy of this
package on the host, and calls them there.
"""

import fcntl
import os
from pathlib import Path

from .. import processes

# Operations under way share a lock on the folder that holds the host's copies of this package.
COPIES = Path(__file__).parents[3]
PATIENCE_SECONDS = 60


def count_as_under_way() -> None:
    """Have `wait_for_others` wait until this process ends."""
    fcntl.flock(os.open(COPIES, os.O_RDONLY), fcntl.LOCK_SH)


def _idle() -> bool:
    folder = os.open(COPIES, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    finally:
        os.close(folder)
    return True


def wait_for_others() -> None:
    """Wait a while for the operations that are under way."""
    processes.wait_until(_idle, PATIENCE_SECONDS)
