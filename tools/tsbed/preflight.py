"""What a host must be like before anything is installed on it, or measured."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import yaml

from tsbed import catalogue, paths
from tsbed.errors import TsbedError

OLDEST_RELEASE = {"debian": 12, "ubuntu": 22.04}
ARCHITECTURES = ("x86_64", "aarch64")
# A machine sold as 2 GB or 512 MB reports somewhat less.
LEAST_MEMORY_MB = {"server": 1800, "client": 400}

Host = Mapping[str, Any]


def check_groups(
    targets: Iterable[Mapping[str, Any]], servers: Sequence[str], clients: Sequence[str]
) -> None:
    """Refuse an empty group, and several servers for a target that runs on one."""
    if not servers or not clients:
        raise TsbedError(
            "The groups `servers` and `clients` need a host each; it may be the same one."
        )
    single = [target["name"] for target in targets if not target.get("cluster")]
    if len(servers) > 1 and single:
        clusters = [
            f"{database}@{name}"
            for database, entry in catalogue.databases().items()
            for name, variant in entry.variants.items()
            if variant.cluster
        ]
        raise TsbedError(
            f"The group `servers` has {len(servers)} hosts ({', '.join(servers)}), but only one "
            f"can run {', '.join(single)}. Nothing was changed. Leave one host in the group, or "
            f"ask for a cluster: -e db={','.join(clusters)}."
        )


def check_distinct(hosts: Mapping[str, Host]) -> None:
    """Refuse two names of one host in a group: each would end what the other starts."""
    seen: dict[tuple[str, int], str] = {}
    for name, host in hosts.items():
        first = seen.setdefault((host["boot_id"], host["network_namespace"]), name)
        if first != name:
            raise TsbedError(f"{first} and {name} are the same host. List it once in a group.")


def check_host(name: str, host: Host, *, server: bool) -> None:
    """Refuse a system, a processor or a memory that the roles are not made for."""
    release = host["distribution"]
    oldest = OLDEST_RELEASE.get(release["id"])
    # A derivative numbers its releases in its own way, and Debian's testing not at all.
    too_old = oldest and release["version"] and float(release["version"]) < oldest
    if too_old or not OLDEST_RELEASE.keys() & {release["id"], *release["like"]}:
        raise TsbedError(
            f"{name} runs {host['system']}. tsbed needs Debian 12, Ubuntu 22.04, or a later one."
        )
    if host["architecture"] not in ARCHITECTURES:
        raise TsbedError(
            f"{name} has an {host['architecture']} processor. The servers are built for "
            f"{' and '.join(ARCHITECTURES)} only."
        )
    role = "server" if server else "client"
    if host["memory_mb"] < LEAST_MEMORY_MB[role]:
        raise TsbedError(
            f"{name} has {host['memory_mb']} MB of memory, and a {role} needs "
            f"{LEAST_MEMORY_MB[role]}. Use a larger machine, or raise its cgroup's limit."
        )


def check_clocks(offsets_us: Mapping[str, int], most_seconds: float) -> None:
    """Refuse hosts whose clocks are far apart. Logs are corrected, but such clocks may jump."""
    behind, *_, ahead = sorted([*offsets_us, *offsets_us], key=lambda name: offsets_us[name])
    seconds = (offsets_us[ahead] - offsets_us[behind]) / 1e6
    if seconds > most_seconds:
        raise TsbedError(
            f"The clock of {ahead} is {seconds:.1f} s ahead of that of {behind}. Turn time "
            "synchronisation on (timedatectl set-ntp true), or raise "
            "preflight_clock_offset_seconds."
        )


def check_storage(name: str, host: Host, mode: str) -> None:
    """Refuse to measure disks that are not there, degraded or busy."""
    storage = host["storage"]
    if mode != "directory" and not storage["is_mount"]:
        raise TsbedError(
            f"Nothing is mounted at {storage['path']} on {name}, so the data would land on another "
            "disk. Run playbooks/provision.yml."
        )
    if storage["faults"]:
        raise TsbedError(
            f"The disks of {name} are not fit to be measured: {'; '.join(storage['faults'])}. "
            "Replace what has failed (mdadm --add), and wait until /proc/mdstat shows no work."
        )


def default_ports(databases: Iterable[str]) -> dict[str, int]:
    """Return the ports of some databases by variable: their roles' defaults that end in _port."""
    ports: dict[str, int] = {}
    for database in databases:
        defaults = yaml.safe_load((paths.ROLES / database / "defaults" / "main.yml").read_text())
        ports |= {name: port for name, port in defaults.items() if name.endswith("_port")}
    return ports


def check_proxy(address: object) -> None:
    """Refuse an address that would not stay text in apt's settings."""
    if '"' in str(address):
        raise TsbedError("testbed_proxy cannot hold a double quote. In its login, write %22.")
