"""PostgreSQL settings from a host's facts, for `tsbed tune` and the roles alike."""

from collections.abc import Callable, Collection, Mapping

from tsbed.tuning import pgtune, timescaledb_tune
from tsbed.tuning.machine import Machine, Settings, Storage

RULES: dict[str, Callable[[Machine], Settings]] = {
    "pgtune": pgtune.recommend,
    "timescaledb-tune": timescaledb_tune.recommend,
    "timescaledb-tune-2021": timescaledb_tune.recommend_2021,
}
_STOCK_CONNECTIONS = 100
_SPARE_CONNECTIONS = 10
_STOCK_WORKERS = 8
# What a build without a feature gets in place of it.
_FALLBACKS = {
    ("wal_compression", "lz4"): "on",
    ("default_toast_compression", "lz4"): "pglz",
    ("io_method", "io_uring"): "worker",
}


def for_host(  # noqa: PLR0913
    rules: str,
    *,
    memory_mb: int,
    cpus: int,
    storage: Storage,
    pg_version: int,
    clients: int,
    shared: bool,
    features: Collection[str],
    extension_workers: Mapping[str, int],
) -> Settings:
    """Return a rule set's settings for a host, with what the rule set cannot know added.

    `shared` says that the client runs on the same machine. `extension_workers` maps the setting
    that counts an extension's background workers to its value where the rules give none.
    """
    connections = max(_STOCK_CONNECTIONS, clients + _SPARE_CONNECTIONS)
    if rules == "none":
        return {"max_connections": str(connections)} if connections > _STOCK_CONNECTIONS else {}
    machine = Machine(
        memory_mb=memory_mb * 3 // 4 if shared else memory_mb,
        cpus=cpus,
        pg_version=pg_version,
        storage=storage,
        connections=connections,
    )
    settings = {
        name: value if value in features else _FALLBACKS.get((name, value), value)
        for name, value in RULES[rules](machine).items()
        if "." not in name or name in extension_workers
    }
    for name, workers in extension_workers.items():
        if name not in settings:
            slots = int(settings.get("max_worker_processes", _STOCK_WORKERS))
            # Beside its workers, an extension runs a launcher and a scheduler per database.
            settings |= {name: str(workers), "max_worker_processes": str(slots + workers + 3)}
    return settings
