"""Divides a point among hosts."""

from collections.abc import Mapping
from typing import Any

Spec = dict[str, Any]


def obstacle(spec: Mapping[str, Any]) -> str | None:
    """Return why a point file is for one host alone."""
    if spec.get("unsupported"):
        return "it is unsupported"
    if spec.get("lossy"):
        return "its transport may lose rows, which only their sender can count"
    if len(spec["groups"]) > 1:
        return "readers beside writers need the writers' acknowledgements"
    if sum(group["clients"] for group in spec["groups"]) <= 1:
        return "it has one client"
    return None


def split(spec: Mapping[str, Any], hosts: int) -> list[Spec]:
    """Return a point file for each of up to so many hosts, with even shares of the clients.

    Operation i belongs to client i modulo `clients` wherever that runs, so the shares are disjoint,
    and together they send just what one host would. None of them resets or checks the table.
    """
    [group] = spec["groups"]
    hosts = min(hosts, group["clients"])
    each, extra = divmod(group["clients"], hosts)
    common = {key: value for key, value in spec.items() if key != "table"} | {"await_start": True}
    shares = [
        {"first_client": host * each + min(host, extra), "local_clients": each + (host < extra)}
        for host in range(hosts)
    ]
    return [common | {"groups": [group | share]} for share in shares]


def _without(table: Mapping[str, Any], *keys: str) -> Spec:
    return {key: value for key, value in table.items() if key not in keys}


def reset_only(spec: Mapping[str, Any]) -> Spec:
    """Return the point file that empties a point's table."""
    return {**spec, "groups": [], "table": _without(spec["table"], "rows", "settle", "reuse")}


def check_only(spec: Mapping[str, Any]) -> Spec:
    """Return the point file that settles, sizes and checks a point's table."""
    return {**spec, "groups": [], "table": _without(spec["table"], "reset", "reuse")}


def without_reuse(spec: Mapping[str, Any]) -> Spec:
    """Return a point file that loads its rows whatever the table holds."""
    return {**spec, "table": _without(spec["table"], "reuse")}
