"""Runs a test's own socket server beside it."""

import contextlib
import threading


@contextlib.contextmanager
def serving_in_background(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
