"""The rules of timescaledb-tune: v0.12.0, which gives the paper's figures, and commit c7a642b."""

from bisect import bisect_left, bisect_right

from tsbed.tuning.machine import GB, MB, Machine, Settings


def _size(kb: float) -> str:
    """Write a size as the tool does: in the largest unit, or the next if that leaves a fraction."""
    for unit, smaller, size in [("TB", "GB", 1024 * GB), ("GB", "MB", GB), ("MB", "kB", MB)]:
        if kb >= size:
            amount = kb / size
            return (
                f"{int(amount * 1024)}{smaller}" if amount % 1 > 0.001 else f"{int(amount)}{unit}"
            )
    return f"{max(1, int(kb + 0.5))}kB"


def _recommend(machine: Machine, work_mb: int, background_workers: int, locks: int) -> Settings:
    total = machine.memory_mb * MB
    gib = total / GB
    connections = machine.connections or [25, 50, 75, 100][bisect_left([2, 4, 6], gib)]
    half = (machine.cpus + 1) // 2
    settings = {
        "max_connections": str(connections),
        "shared_buffers": _size(total / 4),
        "effective_cache_size": _size(total * 3 / 4),
        "maintenance_work_mem": _size(min(total / 8, 2047 * MB)),
        "work_mem": _size(max(gib * work_mb * MB / connections / half, 64)),
        "wal_buffers": _size(16 * MB if gib >= 2 else gib * 7864),
        "min_wal_size": "512MB",
        "max_wal_size": "1GB",
        "random_page_cost": "1.1",
        "checkpoint_completion_target": "0.9",
        "max_locks_per_transaction": str(locks << bisect_right([8, 16, 32], gib)),
        "autovacuum_max_workers": "10",
        "autovacuum_naptime": "10",
        "effective_io_concurrency": "256" if machine.pg_version >= 13 else "200",
    }
    if machine.cpus > 1:
        settings |= {
            "timescaledb.max_background_workers": str(background_workers),
            "max_worker_processes": str(3 + background_workers + machine.cpus),
            "max_parallel_workers": str(machine.cpus),
            "max_parallel_workers_per_gather": str(half),
        }
    return settings


def recommend_2021(machine: Machine) -> Settings:
    """Return the settings of v0.12.0."""
    settings = _recommend(machine, work_mb=128, background_workers=8, locks=64)
    return settings | {"default_statistics_target": "500"}


def recommend(machine: Machine) -> Settings:
    """Return the settings of the current tool."""
    settings = _recommend(machine, work_mb=400, background_workers=16, locks=128)
    settings["default_statistics_target"] = "100"
    if machine.pg_version >= 12:
        settings["jit"] = "off"
    if machine.pg_version >= 14:
        settings["default_toast_compression"] = "lz4"
    return settings
