"""The guard and storage_mode=device, on loop devices of the test's own."""

import hashlib
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from ansible.module_utils.tsbed_host import HostError
from ansible.module_utils.tsbed_host.disks import guard, survey

from tsbed import storage
from tsbed_dev import harness
from tsbed_dev.lab.loops import loop_device

pytestmark = pytest.mark.usefixtures("loop_devices")


@pytest.fixture
def stack():
    with ExitStack() as cleanups:
        yield cleanups


@pytest.fixture
def disks(tmp_path, stack):
    return [stack.enter_context(loop_device(tmp_path / f"disk{n}")) for n in range(8)]


def fingerprint(device):
    with Path(device).open("rb") as disk:
        return hashlib.sha256(disk.read(8 << 20)).hexdigest()


def judge(tmp_path, devices, **variables):
    usual = {
        "storage_mode": "raid60",
        "storage_mount": tmp_path / "mount",
        "storage_devices": devices,
    }
    return guard.judge(storage.layout(usual | variables))


def refusal(*arguments, **variables):
    with pytest.raises(HostError) as refused:
        judge(*arguments, **variables)
    return str(refused.value).splitlines()


def mark_as_raid_member(device, name, uuid=b"u" * 16):
    """Write the fields of a version 1.2 superblock that name an array; this kernel may lack md."""
    block = bytearray(256)
    block[0:8] = (0xA92B4EFC).to_bytes(4, "little") + (1).to_bytes(4, "little")
    block[16:32], block[32 : 32 + len(name)] = uuid, name.encode()
    block[144:152] = (8).to_bytes(8, "little")
    total = sum(int.from_bytes(block[at : at + 4], "little") for at in range(0, 256, 4))
    block[216:220] = ((total & 0xFFFFFFFF) + (total >> 32)).to_bytes(4, "little")
    with Path(device).open("r+b") as disk:
        disk.seek(4096)
        disk.write(block)


def mount(stack, device, folder):
    folder.mkdir(exist_ok=True)
    harness.must(["mount", device, folder])
    stack.callback(harness.must, ["umount", folder])


def test_every_used_disk_is_named_with_its_reason_unless_it_may_be_erased(tmp_path, disks):
    harness.must(["mkfs.ext4", "-q", disks[1]])
    subprocess.run(["sfdisk", "-q", disks[2]], input=b"label: gpt\n", check=True)
    mark_as_raid_member(disks[3], "theirs:0")
    harness.must(["pvcreate", "--devices", disks[4], disks[4]])
    advice = "To erase it, list it in storage_erase."
    assert refusal(tmp_path, disks, storage_erase=disks[5:]) == [
        f"{disks[1]} holds an ext4 file system. {advice}",
        f"{disks[2]} holds a partition table. {advice}",
        f"{disks[3]} holds a RAID signature (theirs:0). {advice}",
        f"{disks[4]} holds an LVM signature. {advice}",
        "Nothing was changed.",
    ]
    assert len(judge(tmp_path, disks, storage_erase=disks[1:5]).fresh) == 8


def test_what_is_mounted_or_held_is_refused_even_if_it_may_be_erased(tmp_path, disks, stack):
    harness.must(["mkfs.ext4", "-q", disks[0]])
    mount(stack, disks[0], tmp_path / "their files")
    stack.callback(os.close, os.open(disks[1], os.O_RDONLY | os.O_EXCL))
    first, second, _ = refusal(tmp_path, disks, storage_erase=disks)
    assert first.startswith(f"{disks[0]} is mounted at {tmp_path}/their files.")
    assert second.startswith(f"{disks[1]} is in use")


def test_the_system_disk_is_refused_even_if_it_may_be_erased(tmp_path, disks, stack, monkeypatch):
    harness.must(["mkfs.ext4", "-q", disks[0]])
    mount(stack, disks[0], tmp_path / "boot")
    monkeypatch.setattr(survey, "SYSTEM_MOUNTS", {str(tmp_path / "boot")})
    assert "is on the system disk" in refusal(tmp_path, disks, storage_erase=disks)[0]


def test_one_disk_under_two_names_and_what_is_no_disk_are_refused(tmp_path, disks, stack):
    (tmp_path / "link").symlink_to(disks[0])
    twin = stack.enter_context(loop_device(tmp_path / "disk1"))
    odd = [str(tmp_path / "link"), twin, str(tmp_path / "disk7"), str(tmp_path / "none")]
    assert refusal(tmp_path, disks[:4] + odd)[:4] == [
        f"{odd[0]} is the same disk as {disks[0]}. List each disk once.",
        f"{twin} is the same disk as {disks[1]}. List each disk once.",
        f"{odd[2]} is not a block device.",
        f"{odd[3]} is missing.",
    ]


def test_our_groups_are_kept_in_any_order_but_only_if_they_fit_the_inventory(tmp_path, disks):
    for disk in disks[::2]:
        mark_as_raid_member(disk, "any:tsbed-2x4-256k-2")
    verdict = judge(tmp_path, disks, storage_erase=disks)
    assert [disk.path for disk in verdict.kept["tsbed-2x4-256k-2"]] == disks[::2]
    assert [disk.path for disk in verdict.fresh] == disks[1::2]
    assert "holds a RAID signature" in refusal(tmp_path, disks, storage_chunk_kb=64)[0]
    mark_as_raid_member(disks[0], "any:tsbed-2x4-256k-2", uuid=b"of another host!")
    assert len(refusal(tmp_path, disks)) == 5


def test_a_mount_point_that_is_in_use_is_refused(tmp_path, disks):
    (tmp_path / "mount").mkdir()
    (tmp_path / "mount" / "thesis.tex").touch()
    assert "holds files that a mount would hide" in refusal(tmp_path, disks)[0]


def test_a_device_is_formatted_once_and_only_when_it_may_be(tmp_path, disks, stack):
    """The playbook runs in a mount namespace with an fstab of its own."""
    disk, folder = disks[0], tmp_path / "mount"
    variables = {"storage_mode": "device", "storage_devices": [disk], "storage_mount": folder}
    variables |= {"storage_stripe_unit_kb": 64, "storage_stripe_width": 4, "scale": "smoke"}
    for name in ("upper", "work"):
        (tmp_path / name).mkdir()
    layers = f"lowerdir=/etc,upperdir={tmp_path}/upper,workdir={tmp_path}/work"
    host = f"mount -t overlay -o {layers} etc /etc && echo && exec cat"
    space = stack.enter_context(
        subprocess.Popen(
            ["unshare", "-m", "sh", "-c", host], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    )
    assert space.stdout.readline()
    inside = ["nsenter", f"--target={space.pid}", "--mount", f"--wd={Path.cwd()}"]

    def provision(*arguments, **more):
        command = harness.playbook_command(variables | more, "playbooks/provision.yml")
        return harness.run([*inside, *command, "--tags=storage", *arguments]).stdout

    harness.must(["mkfs.ext4", "-q", disk])
    before = fingerprint(disk)
    assert f"{disk} holds an ext4 file system" in provision()
    assert f"format {disk} as XFS su=64k,sw=4" in provision("--check", storage_erase=[disk])
    assert (fingerprint(disk), list((tmp_path / "upper").iterdir())) == (before, [])
    assert not folder.exists()

    assert "failed=0" in provision(storage_erase=[disk])
    assert "sunit=128,swidth=512" in harness.must([*inside, "findmnt", folder])
    harness.must([*inside, "touch", folder / "readings"])
    fstab = (tmp_path / "upper" / "fstab").read_text()
    assert f"UUID={survey.signatures(disk)[0].uuid} {folder} xfs" in fstab

    again = provision(storage_erase=[disk])
    assert "changed=0" in again
    assert "failed=0" in again
    assert (tmp_path / "upper" / "fstab").read_text() == fstab
    assert f"{disk} is mounted at" in provision(storage_erase=[disk], storage_stripe_width=8)
    assert harness.must([*inside, "ls", folder]) == "readings\n"
