"""The paper's 24 disks in a virtual machine. The tests are the steps of one story, in order."""

import json
import re

import pytest

from testbed_runs import Playbook
from tsbed_dev import harness
from tsbed_dev.lab.machine import Machine

pytestmark = pytest.mark.slow

MOUNT = harness.TESTBED["storage_mount"]
ARRAY = "tsbed-2x12-256k"
FOREIGN_LINE = "ARRAY /dev/md/theirs UUID=01234567:89abcdef:01234567:89abcdef"
CHECKSUM = f"echo 3 >/proc/sys/vm/drop_caches; sha256sum <{MOUNT}/readings"
TUNING = "cat /proc/sys/vm/swappiness /sys/kernel/mm/transparent_hugepage/enabled"


@pytest.fixture(scope="module")
def m1(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("machine"), disks=24)
    try:
        machine.install()
        machine.boot()
        machine.untuned = machine.as_root(TUNING)
        yield machine
    finally:
        machine.end()


@pytest.fixture
def play(m1, tmp_path):
    def run(name="provision", *arguments, **variables):
        host = {"hosts": {"m1": m1.login.variables()}}
        storage = {"storage_mode": "raid60", "storage_devices": m1.disks, "scale": "smoke"}
        inventory = tmp_path / "inventory.yml"
        inventory.write_text(
            json.dumps({"all": {"vars": storage}, "servers": host, "clients": host})
        )
        tags = ["--tags", "storage,host_tuning"] if name == "provision" else []
        playbook = Playbook(tmp_path)
        playbook.status = playbook.run(
            f"playbooks/{name}.yml", "-i", str(inventory), *tags, *arguments, **variables
        )
        print(f"\n{playbook.output.replace(m1.disks[0][:-6], '')}")
        return playbook

    return run


def show(m1, line):
    text = m1.as_root(line)
    print(f"\n$ {line}\n{text}")
    return text


def assert_whole_and_aligned(m1):
    status = show(m1, "cat /proc/mdstat")
    assert status.count("level 6, 256k chunk, algorithm 2 [12/12]") == status.count("bitmap") == 2
    assert "2560k chunks" in status
    assert "resync" not in status
    assert m1.as_root("ls /dev/md").split() == [ARRAY, f"{ARRAY}-1", f"{ARRAY}-2"]
    # In sectors: a unit of 256k, and 20 data disks.
    assert re.search(r"xfs +rw,noatime.*sunit=512,swidth=10240", show(m1, f"findmnt -n {MOUNT}"))


def test_a_run_that_was_cut_off_after_one_group_is_finished(m1, play):
    options = f"--run --homehost=any --name={ARRAY}-1 --level=6 --chunk=256K --bitmap=internal"
    m1.as_root(
        "echo 1000 >/proc/sys/dev/raid/speed_limit_max; "  # so that there is a sync to wait for
        f"echo {FOREIGN_LINE} >>/etc/mdadm/mdadm.conf; "
        f"mdadm --create /dev/md/{ARRAY}-1 {options} --raid-devices=12 {' '.join(m1.disks[:12])}; "
        f"mkfs.ext4 -q {m1.disks[12]}; vgcreate theirs {m1.disks[13]}; lvcreate -L8m theirs"
    )
    refused = play()
    assert refused.status != 0
    assert "disk12 holds an ext4 file system" in refused.output
    assert "disk13 holds an LVM signature and is held by /dev/dm-0" in refused.output

    built = play(storage_erase=m1.disks)
    assert built.status == 0
    assert f"create {ARRAY}-1" not in built.output
    assert_whole_and_aligned(m1)
    uuid = m1.as_root(f"blkid -p -s UUID -o value /dev/md/{ARRAY}")
    assert f"UUID={uuid} {MOUNT} xfs" in m1.as_root("cat /etc/fstab")
    assert show(m1, TUNING).splitlines() == ["1", "always [madvise] never"]
    m1.as_root(f"head -c 100M /dev/urandom >{MOUNT}/readings; sync")
    m1.checksum, m1.files = m1.as_root(CHECKSUM), m1.as_root("cat /etc/fstab /etc/mdadm/mdadm.conf")


def test_a_second_run_changes_nothing_even_with_the_disks_listed_for_erasing(m1, play):
    assert re.search(r"changed=0 .*failed=0", play(storage_erase=m1.disks).output)
    assert m1.as_root("cat /etc/fstab /etc/mdadm/mdadm.conf") == m1.files
    arrays = show(m1, "grep ^ARRAY /etc/mdadm/mdadm.conf").splitlines()
    assert (arrays[0], len(arrays)) == (FOREIGN_LINE, 4)
    assert m1.as_root(CHECKSUM) == m1.checksum


def test_the_array_comes_back_after_a_reboot_with_the_disks_in_another_order(m1):
    m1.reboot()
    assert_whole_and_aligned(m1)
    packed = m1.as_root("zstd -dc </initrd.img | cpio -i --to-stdout etc/mdadm/mdadm.conf")
    assert packed.count(f"ARRAY /dev/md/{ARRAY}") == 3
    # Nothing boots after this, and an emulated processor takes minutes to pack one.
    m1.as_root("echo update_initramfs=no >/etc/initramfs-tools/update-initramfs.conf")
    assert m1.as_root(CHECKSUM) == m1.checksum


def test_two_failed_disks_in_each_group_lose_nothing_and_stop_a_benchmark(m1, play):
    for group, disks in ((1, m1.disks[3:5]), (2, m1.disks[20:22])):
        m1.as_root(f"mdadm /dev/md/{ARRAY}-{group} --fail {' '.join(disks)}")
    assert show(m1, "cat /proc/mdstat").count("[12/10]") == 2
    assert m1.as_root(CHECKSUM) == m1.checksum
    refused = play("benchmark")
    assert refused.status != 0
    assert refused.output.count("is degraded: it lacks 2 disks") == 2
    assert not refused.results.exists()


def test_a_teardown_keeps_the_disks_for_the_next_run(m1, play):
    assert play("teardown").status == 0
    assert "tsbed" not in m1.as_root(
        "cat /etc/fstab /etc/mdadm/mdadm.conf /proc/mounts /etc/passwd"
    )
    assert " active " not in m1.as_root("cat /proc/mdstat")
    assert play(storage_erase=m1.disks).status == 0
    assert m1.as_root(CHECKSUM) == m1.checksum


def test_erased_on_request_the_disks_are_blank_and_can_be_built_anew(m1, play):
    assert play("teardown", teardown_erase_disks=True).status == 0
    assert m1.as_root(f"wipefs {' '.join(m1.disks)}") == ""
    assert m1.as_root(TUNING) == m1.untuned
    m1.as_root("echo 500 >/proc/sys/dev/raid/speed_limit_max")
    built = play()
    assert built.status == 0
    assert "Waiting for the array's first sync" in built.output
    assert_whole_and_aligned(m1)
    assert m1.as_root(f"ls {MOUNT}") == ""
