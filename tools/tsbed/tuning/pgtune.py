"""The rules of le0pard/pgtune (commit 7caef27) for Linux."""

from dataclasses import dataclass

from tsbed.tuning.machine import GB, MB, Machine, Settings


@dataclass(frozen=True)
class _Use:
    connections: int
    min_wal_kb: int
    max_wal_kb: int
    work_divisor: int


_USES = {
    "web": _Use(200, 1 * GB, 4 * GB, 1),
    "oltp": _Use(300, 2 * GB, 8 * GB, 1),
    "dw": _Use(40, 4 * GB, 16 * GB, 2),
    "mixed": _Use(100, 1 * GB, 4 * GB, 2),
    "desktop": _Use(20, 100 * MB, 2 * GB, 6),
}
_IO_CONCURRENCY = {"hdd": 2, "ssd": 200, "san": 300, "nvme": 1000}
_WORK_FACTOR = {"less_ram": 1.3, "mid_ram": 1.0, "greater_ram": 0.9}


def _size(kb: int) -> str:
    for unit, size in [("GB", GB), ("MB", MB)]:
        if kb % size == 0:
            return f"{kb // size}{unit}"
    return f"{kb}kB"


def _memory(machine: Machine, connections: int) -> Settings:
    total = machine.memory_mb * MB
    desktop = machine.db_type == "desktop"
    shared = total // (16 if desktop else 4)
    maintenance = min(total // (8 if machine.db_type == "dw" else 16), 8 * GB)
    workers = machine.cpus if machine.cpus >= 4 else 8
    work = (total - shared) // (3 * (connections + workers) * _USES[machine.db_type].work_divisor)
    wal = shared * 3 // 100
    settings = {
        "shared_buffers": _size(shared),
        "effective_cache_size": _size(total // 4 if desktop else total * 3 // 4),
        "maintenance_work_mem": _size(maintenance),
        "work_mem": _size(max(int(work * _WORK_FACTOR[machine.db_size]), 4 * MB)),
        "wal_buffers": _size(16 * MB if wal > 14 * MB else max(wal, 32)),
        "huge_pages": "try" if shared >= 2 * GB else "off",
    }
    if maintenance >= 2 * GB:
        settings["autovacuum_work_mem"] = "2GB"
    return settings


def _workers(machine: Machine) -> Settings:
    if machine.cpus < 4:
        return {}
    half = (machine.cpus + 1) // 2
    settings = {
        "max_worker_processes": str(machine.cpus),
        "max_parallel_workers": str(machine.cpus),
        "max_parallel_workers_per_gather": str(half if machine.db_type == "dw" else min(half, 4)),
    }
    if machine.pg_version >= 11:
        settings["max_parallel_maintenance_workers"] = str(min(half, 4))
    if machine.cpus >= 16:
        settings["autovacuum_max_workers"] = "5" if machine.cpus >= 32 else "4"
    return settings


def recommend(machine: Machine) -> Settings:
    """Return pgtune's settings."""
    use = _USES[machine.db_type]
    connections = machine.connections or use.connections
    seeks = machine.db_size != "less_ram" and (machine.storage == "hdd" or machine.db_type == "dw")
    settings = {
        "max_connections": str(connections),
        **_memory(machine, connections),
        **_workers(machine),
        "min_wal_size": _size(use.min_wal_kb),
        "max_wal_size": _size(use.max_wal_kb),
        "checkpoint_completion_target": "0.9",
        "default_statistics_target": "500" if machine.db_type == "dw" else "100",
        "random_page_cost": "4" if seeks else "1.1",
        "effective_io_concurrency": str(_IO_CONCURRENCY[machine.storage]),
        "wal_compression": "lz4" if machine.pg_version >= 15 else "on",
    }
    if machine.pg_version >= 12 and machine.db_type not in {"dw", "desktop"}:
        settings["jit"] = "off"
    if machine.db_type == "desktop":
        settings |= {"wal_level": "minimal", "max_wal_senders": "0"}
    if machine.pg_version >= 18:
        settings["io_method"] = "io_uring"
    return settings
