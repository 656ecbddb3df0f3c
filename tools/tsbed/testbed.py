"""The provisioned testbed, as a manifest describes it."""

import posixpath
from collections.abc import Mapping
from typing import Any

from tsbed.errors import TsbedError
from tsbed.plan import Plan

_NOT_HARDWARE = {"services", "client", "home", "python_packages", "boot_id", "network_namespace"}
_NOT_HARDWARE |= {"distribution", "docker", "own_packages", "own_users", "tuned"}
_OF_A_SERVICE = ("database", "source", "build", "packages", "settings", "fixed_settings", "cpus")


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


def describe(
    plan: Plan, facts: Mapping[str, Mapping[str, Any]], server: str, client: str
) -> dict[str, Any]:
    """Return the manifest's `hosts`, `one_machine`, `servers` and `client`."""
    servers = {}
    for target in plan.targets:
        service = facts[server]["services"].get(target["name"])
        if not service or service["target"] != target:
            raise _not_provisioned(target["name"], server)
        servers[target["name"]] = {key: service[key] for key in _OF_A_SERVICE} | {
            "host": server,
            "data_dir": service["data_dir"],
            "statements": service["connection"]["statements"],
        }
    if not facts[client]["client"]:
        raise _not_provisioned("tsbench", client)

    hosts = {}
    for name, host in facts.items():
        hosts[name] = {key: value for key, value in host.items() if key not in _NOT_HARDWARE}
        hosts[name]["roles"] = ["server"] * (name == server) + ["client"] * (name == client)
        hosts[name]["storage"] = {
            key: host["storage"][key]
            for key in ("path", "disk", "kind", "filesystem", "mount_options", "free_bytes")
        }
        # Without the kernel's names, which change from boot to boot.
        hosts[name]["storage"]["arrays"] = [
            {key: array[key] for key in ("level", "disks", "chunk_kb")}
            for array in host["storage"]["arrays"]
        ]
        if name != server:
            del hosts[name]["storage"]
    return {
        "hosts": hosts,
        "one_machine": facts[server]["boot_id"] == facts[client]["boot_id"],
        "servers": servers,
        "client": {"host": client}
        | {key: facts[client]["client"][key] for key in ("packages", "cpus")},
    }
