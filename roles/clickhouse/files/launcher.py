"""launcher.py CONFIG_DIR DATA_DIR URL USER PASSWORD_FILE: runs chdb-core as a ClickHouse server.

The library has no server command. Its listeners live as long as one query does, so a query that
never ends holds them open, and SIGTERM is turned into killing that query: a clean shutdown.
"""

import hashlib
import os
import signal
import sys
import threading
import urllib.request
from pathlib import Path

SERVE = """
SYSTEM START LISTEN TCP;
SYSTEM START LISTEN HTTP;
SELECT sleep(3600) FROM system.numbers
SETTINGS max_block_size = 1, max_execution_time = 0, max_memory_usage = 0,
    function_sleep_max_microseconds_per_block = 0
FORMAT Null
"""
STOP = b"KILL QUERY WHERE user = '' FORMAT Null"
STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT}


def stop_on_signal(url: str, user: str, password: str, asked: threading.Event) -> None:
    """Wait for a signal, then kill the serving query until the process has ended."""
    signal.sigwait(STOP_SIGNALS)
    asked.set()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.addheaders = [("X-ClickHouse-User", user), ("X-ClickHouse-Key", password)]
    while True:
        try:
            direct.open(url, STOP, timeout=10).close()
        except OSError as error:
            print(f"launcher: cannot stop the server yet: {error}", file=sys.stderr)
        signal.sigtimedwait(STOP_SIGNALS, 2)


def main(config_dir: str, data_dir: str, url: str, user: str, password_file: str) -> int:
    """Serve until stopped."""
    if not os.access(data_dir, os.W_OK):
        sys.exit(f"Cannot reach {data_dir}. Let others enter the folders above it (chmod o+x).")
    password = Path(password_file).read_text().strip()
    os.environ["TSBED_PASSWORD_SHA256"] = hashlib.sha256(password.encode()).hexdigest()
    # Before any thread exists, so that every thread inherits it.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    # The import runs an engine of its own for a moment, which must not find our configuration.
    os.chdir("/")
    import chdb  # noqa: PLC0415

    os.chdir(config_dir)
    asked = threading.Event()
    threading.Thread(target=stop_on_signal, args=(url, user, password, asked), daemon=True).start()
    chdb._chdb.query(SERVE, "CSV", path=data_dir)
    return 0 if asked.is_set() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
