"""Adds to a bad result what only the server's host can tell.

A client sees a closed connection or a time-out, whether the server died or its disk is full.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from tsbed import units
from tsbed.results.point import Result

# A server that gives up for lack of room first deletes what it had begun to write.
FULL_BELOW_BYTES = 100 * 10**6


def _faults(host: str, health: Mapping[str, Any]) -> Iterator[str]:
    if health["free_bytes"] < FULL_BELOW_BYTES:
        yield f"the disk is full on {host} ({units.format_count(health['free_bytes'], 'B')} free)"
    if not health["running"]:
        yield f"the server has ended on {host} (see its log)"


def explained(result: Result, healths: Mapping[str, Mapping[str, Any]]) -> Result:
    """Return a result with the faults of its servers, by host, in front of its message."""
    faults = [fault for host, health in healths.items() for fault in _faults(host, health)]
    if not faults:
        return result
    # Rows that a full disk lost are no verdict on the database, and a resumed run tries again.
    status = "failed" if result["status"] == "wrong" else result["status"]
    message = "; ".join([*faults, result["message"]])
    return result | {"status": status, "message": message, "server_faults": faults}
