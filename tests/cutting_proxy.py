"""Stands between tsbench and a real server, and cuts the connection that carries a load."""

import contextlib
import selectors
import socket
import socketserver

from background import serving_in_background


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        proxy = self.server
        proxy.connections += 1
        with (
            contextlib.suppress(OSError),
            socket.create_connection(proxy.upstream) as upstream,
            selectors.DefaultSelector() as selector,
        ):
            selector.register(self.request, selectors.EVENT_READ, upstream)
            selector.register(upstream, selectors.EVENT_READ, self.request)
            left = proxy.bytes_allowed
            while left > 0:
                key = selector.select()[0][0]
                sending = key.fileobj is self.request
                if not (data := key.fileobj.recv(min(left, 65536) if sending else 65536)):
                    return
                key.data.sendall(data)
                left -= len(data) * sending


@contextlib.contextmanager
def cutting_proxy(upstream, bytes_allowed):
    with serving_in_background(socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Relay)) as proxy:
        proxy.upstream, proxy.bytes_allowed, proxy.connections = upstream, bytes_allowed, 0
        yield proxy
