"""watchdog.py STATE_DIR FOLDER SECONDS: ends a client's work once the playbook has lost it.

The playbook touches FOLDER/running whenever it looks at a shared point. It cannot stop a host that
it cannot reach, whose tsbench would go on writing. This is a program, which `tsbench` starts.
"""

import sys
import time
from pathlib import Path

from ..detached import Detached

PERIOD_SECONDS = 1


def main(state_dir: str, folder: str, seconds: str) -> None:
    """Wait for a silence of so many seconds, then stop tsbench and Glances."""
    heard = Path(folder, "running")
    stamp, since = None, time.monotonic()
    while time.monotonic() - since < float(seconds):
        time.sleep(PERIOD_SECONDS)
        if (latest := heard.stat().st_mtime_ns) != stamp:
            stamp, since = latest, time.monotonic()
    print(f"It was stopped after {seconds} s without word from the playbook.", flush=True)
    for name in ("tsbench", "glances"):
        Detached(Path(state_dir), name).stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
