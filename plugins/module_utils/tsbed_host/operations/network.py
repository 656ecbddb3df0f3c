"""Checks the benchmark's ports at the server's `address`, from either side, and changes nothing.

free       on the server: it can listen on each
reachable  on the client: the server answers for each, if only with a refusal
"""

import ipaddress
import socket
from typing import Any

from .. import HostError, ports

ANSWER_SECONDS = 5
REMEDY = (
    "Set the server's bench_address to its address on the network that it shares with the client."
)


def _reach(address: str, port: int) -> None:
    try:
        socket.create_connection((address, port), ANSWER_SECONDS).close()
    except ConnectionRefusedError:
        return
    except OSError as error:
        raise HostError(
            f"The client cannot reach {address} on port {port}: {error.strerror or 'no answer'}. "
            f"Open that port in the firewall. Or: {REMEDY}"
        ) from None


def run(params: dict[str, Any]) -> dict[str, Any]:
    """Return the `address` in figures; from the client also the `source` that it sends from."""
    try:
        family, *_, found = socket.getaddrinfo(params["address"], None)[0]
    except socket.gaierror as error:
        raise HostError(f"Cannot resolve {params['address']}: {error.strerror}. {REMEDY}") from None
    address = str(found[0])
    if ipaddress.ip_address(address).is_unspecified:
        raise HostError(f"A server must listen on one address, not on {address}. {REMEDY}")
    if params["state"] == "free":
        if ports.obstacle(address, 0):
            raise HostError(f"{address} is not an address of the server. {REMEDY}")
        busy = [
            f"Cannot listen on {address}:{port}: {why}. Free the port, or set {name} to another."
            for name, port in params["ports"].items()
            if (why := ports.obstacle(address, port))
        ]
        if busy:
            raise HostError("\n".join([*busy, "tsbed stops nothing that it did not start."]))
        return {"address": address}
    if ipaddress.ip_address(address).is_loopback:
        raise HostError(f"To the client, {params['address']} is the client itself. {REMEDY}")
    for port in params["ports"].values():
        _reach(address, port)
    with socket.socket(family, socket.SOCK_DGRAM) as route:
        route.connect((address, 1))  # picks the route, and sends nothing
        return {"address": address, "source": route.getsockname()[0]}
