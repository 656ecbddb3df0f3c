"""What must hold of the tuning rules and the RAID geometry, for any machine."""

import re
from dataclasses import replace
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from tsbed import storage, tuning
from tsbed.errors import TsbedError
from tsbed.tuning.machine import DbSize, DbType, Machine, Storage

KB = {"kB": 1, "MB": 2**10, "GB": 2**20, "TB": 2**30}
RULES = st.sampled_from(list(tuning.RULES))
MEMORY_MB = st.integers(256, 2**16) | st.integers(2**16, 2**24)
MACHINES = st.builds(
    Machine,
    memory_mb=MEMORY_MB,
    cpus=st.integers(1, 512),
    pg_version=st.integers(10, 19),
    db_type=st.sampled_from(get_args(DbType)),
    storage=st.sampled_from(get_args(Storage)),
    connections=st.none() | st.integers(1, 5000),
    db_size=st.sampled_from(get_args(DbSize)),
)


def kb(size):
    amount, unit = re.fullmatch(r"(\d+)([kMGT]B)", size).groups()
    return int(amount) * KB[unit]


@given(RULES, MACHINES)
def test_settings_fit_the_machine_and_postgresqls_own_limits(rules, machine):
    settings = tuning.RULES[rules](machine)
    memory = machine.memory_mb * KB["MB"]
    assert 128 <= kb(settings["shared_buffers"]) <= memory / 4
    assert kb(settings["shared_buffers"]) < kb(settings["effective_cache_size"]) < memory
    assert KB["MB"] <= kb(settings["maintenance_work_mem"]) <= memory / 8
    assert kb(settings["work_mem"]) >= 64
    assert 32 <= kb(settings["wal_buffers"]) <= 16 * KB["MB"]
    assert kb(settings["min_wal_size"]) < kb(settings["max_wal_size"])
    workers = ["max_parallel_workers_per_gather", "max_parallel_workers", "max_worker_processes"]
    counts = [int(settings[name]) for name in workers if name in settings]
    assert counts == sorted(counts)


@given(RULES, MACHINES)
def test_twice_the_memory_gives_more_cache(rules, machine):
    small, large = (
        tuning.RULES[rules](replace(machine, memory_mb=machine.memory_mb * n)) for n in (1, 2)
    )
    for name in ("shared_buffers", "effective_cache_size"):
        assert kb(large[name]) > kb(small[name])


@given(RULES | st.just("none"), MACHINES, st.integers(1, 2048), st.booleans())
def test_every_client_and_every_worker_has_a_slot(rules, machine, clients, shared):
    own = "extension.workers"
    settings = tuning.for_host(
        rules,
        memory_mb=machine.memory_mb,
        cpus=machine.cpus,
        storage=machine.storage,
        pg_version=machine.pg_version,
        clients=clients,
        shared=shared,
        features=[],
        extension_workers={own: 8},
    )
    reserved_for_the_superuser = 3
    assert int(settings.get("max_connections", 100)) >= clients + reserved_for_the_superuser
    busy = int(settings.get("max_parallel_workers", 8)) + int(settings.get(own, 0))
    assert int(settings.get("max_worker_processes", 8)) >= busy
    assert not {"lz4", "io_uring"} & set(settings.values())


@given(st.integers(0, 128), st.integers(2, 64))
def test_any_disks_make_an_array_or_get_a_remedy_that_works(disks, groups):
    possible = [n for n in range(2, 65) for size in range(4, 65) if n * size == disks]
    try:
        offered = [len(storage.raid60(disks, groups, 256)["raid"]["groups"])]
    except TsbedError as error:
        offered = list(map(int, re.findall(r"\d+", str(error).rpartition("changed.")[2])))
    assert offered == ([groups] if groups in possible else possible)
