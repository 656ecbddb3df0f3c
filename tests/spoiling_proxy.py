"""A download proxy that cuts off or corrupts what comes from the real sources."""

import contextlib
import select
import socket
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from background import serving_in_background

# Small files pass, so that a client gets as far as a large one.
SPARED_BYTES = 1_500_000


def cut_off(data):
    return data[: len(data) // 2]


def corrupt(data):
    return data[:-1] + bytes([data[-1] ^ 1])


class _Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        try:
            with urllib.request.urlopen(self.path) as reply:
                body = reply.read()
        except urllib.error.HTTPError as error:
            self.send_error(error.code)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        spoiled = self.path.endswith(".deb") and len(body) > SPARED_BYTES
        with contextlib.suppress(OSError):
            self.wfile.write(self.server.spoil(body) if spoiled else body)

    def do_CONNECT(self):
        host, _, port = self.path.rpartition(":")
        with contextlib.suppress(OSError), socket.create_connection((host, port)) as source:
            self.send_response(200)
            self.end_headers()
            other, passed = {source: self.connection, self.connection: source}, 0
            while passed < SPARED_BYTES:
                ready = select.select(other, [], [])[0][0]
                if not (data := ready.recv(65536)):
                    return
                passed += len(data)
                other[ready].sendall(data if passed < SPARED_BYTES else self.server.spoil(data))

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(handler, spoil):
    with serving_in_background(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as server:
        server.spoil = spoil
        yield f"http://127.0.0.1:{server.server_port}"


def spoiling_proxy(spoil):
    return serving(_Proxy, spoil)
