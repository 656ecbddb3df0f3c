"""Divides a machine's processors between a server and a client that share it."""

from collections.abc import Sequence

from tsbed.errors import TsbedError

FEWEST_CORES_TO_SPLIT = 4
CLIENT_SHARE = 4


def split(cores: Sequence[Sequence[int]], client_cores: int | str) -> dict[str, list[int]]:
    """Return the CPUs of each side; empty lists leave both free to run anywhere.

    `cores` lists the hardware threads of each physical core, so that no core is shared.
    """
    if client_cores == "auto":
        count = len(cores) // CLIENT_SHARE if len(cores) >= FEWEST_CORES_TO_SPLIT else 0
    elif str(client_cores).isdigit() and int(client_cores) < len(cores):
        count = int(client_cores)
    else:
        raise TsbedError(f"testbed_client_cores must be auto, or from 0 to {len(cores) - 1} here.")
    if not count:
        return {"server": [], "client": []}
    return {
        "server": sorted(cpu for core in cores[:-count] for cpu in core),
        "client": sorted(cpu for core in cores[-count:] for cpu in core),
    }
