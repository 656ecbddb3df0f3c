"""What differs between the testbeds of two runs: versions, settings, hardware and workloads."""

from collections import Counter
from collections.abc import Iterator

from tsbed.results.manifest import Manifest

# What names a place or a moment, and says nothing of speed.
_INCIDENTAL = {"host", "data_dir", "fixed_settings", "free_bytes", "path", "disk", "cores", "roles"}
_INCIDENTAL |= {"hosts"}
_LONGEST_VALUE = 60


def changes(old: object, new: object, name: str = "") -> Iterator[str]:
    """Yield each place where two JSON values differ."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from changes(old.get(key), new.get(key), f"{name}.{key}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, f"{name}[{index}]")
    elif old != new:
        before, after = ("unset" if value is None else str(value) for value in (old, new))
        brief = max(len(before), len(after)) <= _LONGEST_VALUE
        yield f"{name}: {before} -> {after}" if brief else f"{name}: changed"


def _essential(value: object) -> object:
    if isinstance(value, dict):
        return {key: _essential(item) for key, item in value.items() if key not in _INCIDENTAL}
    return value


def _testbed(manifest: Manifest) -> dict[str, object]:
    """Return the comparable facts. Hosts go by their role, since their names may differ."""
    facts: dict[str, object] = {
        "tsbed": manifest.get("tsbed"),
        "seed": manifest.get("seed"),
        "one_machine": manifest.get("one_machine"),
        "tsbench": _essential(manifest.get("client")),
    }
    seen: Counter[str] = Counter()
    for host in manifest.get("hosts", {}).values():
        role = "server" if "server" in host.get("roles", []) else "client"
        seen[role] += 1
        facts[f"{role} host" + f" {seen[role]}" * (seen[role] > 1)] = _essential(host)
    for name, server in manifest.get("servers", {}).items():
        live = server.get("live_settings", {})
        settings = server.get("settings", {}) | live
        fixed = {key.lower() for key in server.get("fixed_settings", {})}
        rest = {key: value for key, value in server.items() if key != "live_settings"}
        facts[name] = _essential(
            rest | {"settings": {k: v for k, v in settings.items() if k.lower() not in fixed}}
        )
    for name, workload in manifest.get("workloads", {}).items():
        facts[f"workload {name}"] = workload.get("resolved")
        if "file_sha256" in workload:
            facts[f"readings of {name}"] = workload["file_sha256"]
    return facts


def between(old: Manifest, new: Manifest) -> list[str]:
    """Return a line for each difference, such as `postgresql.version: 17.11 -> 17.12`."""
    first, second = _testbed(old), _testbed(new)
    lines: list[str] = []
    for name in first | second:
        if name in first and name in second:
            lines += changes(first[name], second[name], name)
        else:
            lines.append(f"{name}: only in the {'first' if name in first else 'second'} run")
    return lines
