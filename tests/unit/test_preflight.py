"""What a host is refused for, and how its kernel is tuned and put back."""

import re

import pytest
from ansible.module_utils.tsbed_host.kernel import Kernel

from tsbed import catalogue, paths, preflight
from tsbed.errors import TsbedError

UNTUNED = {
    "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor": "powersave",
    "sys/devices/system/cpu/cpu1/cpufreq/scaling_governor": "schedutil",
    "sys/class/block/md9/queue/read_ahead_kb": "10240",
    "proc/sys/vm/swappiness": "60",
    "proc/sys/fs/nr_open": "1024",
}


def host(name="debian", version="12", like=(), **facts):
    release = {"id": name, "version": version, "like": list(like)}
    usual = {"system": f"{name} {version}", "architecture": "x86_64", "memory_mb": 4096}
    return usual | {"distribution": release} | facts


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        (host(), None),
        (host(version=None), None),
        (host("ubuntu", "22.04"), None),
        (host("linuxmint", "22", like=["ubuntu"]), None),
        (host(version="11"), "m1 runs debian 11"),
        (host("ubuntu", "20.04"), "or a later one"),
        (host("rocky", "9.4", like=["rhel"]), "m1 runs rocky"),
        (host(architecture="armv7l"), "armv7l processor"),
        (host(memory_mb=1000), "1000 MB of memory"),
    ],
)
def test_a_server_is_taken_or_refused(facts, message):
    if message:
        with pytest.raises(TsbedError, match=message):
            preflight.check_host("m1", facts, server=True)
    else:
        assert preflight.check_host("m1", facts, server=True) is None


def test_clocks_are_compared_with_each_other_and_not_with_ours():
    preflight.check_clocks({"m1": 90_000_000, "m2": 94_000_000}, 5)
    with pytest.raises(TsbedError, match=r"m1 is 6\.0 s ahead of that of m2"):
        preflight.check_clocks({"m1": 1_000_000, "m2": -5_000_000}, 5)


def test_data_disks_that_are_not_mounted_stop_a_benchmark():
    facts = {"storage": {"path": "/data", "is_mount": False, "faults": []}}
    preflight.check_storage("m1", facts, "directory")
    with pytest.raises(TsbedError, match="Nothing is mounted at /data"):
        preflight.check_storage("m1", facts, "raid60")


def test_terraform_opens_the_ports_of_the_roles():
    text = (paths.TREE / "terraform" / "variables.tf").read_text()
    opened = re.findall(r"\d{5}", text[text.index("database_ports") :])
    assert sorted(map(int, opened)) == sorted(
        preflight.default_ports(catalogue.databases()).values()
    )


def test_tuning_saves_the_first_values_and_records_what_it_cannot_set(tmp_path):
    for name, value in UNTUNED.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(value)

    def tune(dry=False, **wanted):
        kernel = Kernel(tmp_path, "md9", root=tmp_path)
        changes = kernel.tune(wanted, dry=dry)
        return len(changes), kernel.record["refused"], [(tmp_path / n).read_text() for n in UNTUNED]

    wanted = {"governor": "performance", "read_ahead_kb": 4096, "open_files": 4096}
    assert tune(dry=True, **wanted) == (3, {}, list(UNTUNED.values()))
    assert tune(**wanted, swappiness=1, transparent_hugepages="never") == (
        4,
        {"transparent_hugepages": "this host has no such setting"},
        ["performance", "performance", "10240", "1", "4096"],
    )
    assert tune(**wanted, swappiness=1)[0] == 0
    assert tune(**wanted, swappiness=10)[0] == 1
    assert tune() == (4, {}, list(UNTUNED.values()))
    assert not (tmp_path / "kernel.json").exists()
