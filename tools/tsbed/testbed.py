"""The provisioned testbed, as a manifest describes it."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from tsbed import units
from tsbed.errors import TsbedError
from tsbed.plan import Plan

_NOT_HARDWARE = {"services", "client", "home", "python_packages", "boot_id", "network_namespace"}
_NOT_HARDWARE |= {"distribution", "docker", "own_packages", "own_users", "tuned"}
_OF_A_SERVICE = ("database", "source", "build", "packages", "settings", "fixed_settings", "cpus")
# The setting by which a cluster's role says how many servers it was set up for.
SHARDS = "cluster.shards"


def sections(settings: Mapping[str, object]) -> dict[str, dict[str, object]]:
    """Group settings named `section.key` by section; those without one come first, under ''."""
    grouped: dict[str, dict[str, object]] = {"": {}}
    for name, value in sorted(settings.items()):
        section, _, key = name.rpartition(".")
        grouped.setdefault(section, {})[key] = value
    return grouped


def renamed(settings: Mapping[str, object], names: Mapping[str, str | None]) -> dict[str, object]:
    """Return settings as one version of a server names them. What it lacks (None) is left out."""
    found = {names.get(name, name): value for name, value in settings.items() if name in names}
    # A setting that was given under the version's own name wins.
    found |= {name: value for name, value in settings.items() if name not in names}
    return {name: value for name, value in found.items() if name and value is not None}


def files_in(contents: Mapping[str, str], folder: str, **attributes: str) -> list[dict[str, str]]:
    """Turn contents by name into items for the module tsbed_files."""
    return [
        {"path": posixpath.join(folder, name), "content": text, **attributes}
        for name, text in contents.items()
    ]


def _not_provisioned(what: str, host: str) -> TsbedError:
    return TsbedError(
        f"{what} on {host} is not provisioned for this run. "
        "Run playbooks/provision.yml with the same variables, or site.yml."
    )


def _server(
    target: Mapping[str, Any], facts: Mapping[str, Mapping[str, Any]], servers: list[str]
) -> dict[str, Any]:
    services = [facts[host]["services"].get(target["name"]) for host in servers]
    for host, found in zip(servers, services, strict=True):
        if (
            not found
            or found["target"] != target
            or found["settings"].get(SHARDS, 1) != len(servers)
        ):
            raise _not_provisioned(target["name"], host)
    service = services[0]
    return {key: service[key] for key in _OF_A_SERVICE} | {
        "host": servers[0],
        **({"hosts": servers, "shards": len(servers)} if len(servers) > 1 else {}),
        "data_dir": service["data_dir"],
        "statements": service["connection"]["statements"],
    }


def describe(
    plan: Plan,
    facts: Mapping[str, Mapping[str, Any]],
    server: str | Sequence[str],
    client: str | Sequence[str],
) -> dict[str, Any]:
    """Return the manifest's `hosts`, `one_machine`, `servers` and `client`."""
    servers, clients = units.parse_list(server), units.parse_list(client)
    described = {target["name"]: _server(target, facts, servers) for target in plan.targets}
    for name in clients:
        if not facts[name]["client"]:
            raise _not_provisioned("tsbench", name)

    hosts = {}
    for name, host in facts.items():
        hosts[name] = {key: value for key, value in host.items() if key not in _NOT_HARDWARE}
        hosts[name]["roles"] = ["server"] * (name in servers) + ["client"] * (name in clients)
        hosts[name]["storage"] = {
            key: host["storage"][key]
            for key in ("path", "disk", "kind", "filesystem", "mount_options", "free_bytes")
        }
        # Without the kernel's names, which change from boot to boot.
        hosts[name]["storage"]["arrays"] = [
            {key: array[key] for key in ("level", "disks", "chunk_kb")}
            for array in host["storage"]["arrays"]
        ]
        if name not in servers:
            del hosts[name]["storage"]
    return {
        "hosts": hosts,
        "one_machine": any(
            facts[server]["boot_id"] == facts[client]["boot_id"]
            for server in servers
            for client in clients
        ),
        "servers": described,
        "client": {"host": clients[0]}
        | ({"hosts": clients} if len(clients) > 1 else {})
        | {key: facts[clients[0]]["client"][key] for key in ("packages", "cpus")},
    }
