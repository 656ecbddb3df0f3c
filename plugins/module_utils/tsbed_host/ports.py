"""Whether a server could listen somewhere."""

import socket

EVERY_ADDRESS = "0.0.0.0"  # noqa: S104 (bound to see whether a port is free, never listened on)


def obstacle(host: str, port: int) -> str | None:
    """Return why it could not."""
    family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    with socket.socket(family, kind) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(address)
        except OSError as error:
            return error.strerror
    return None
