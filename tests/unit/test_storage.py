"""RAID and XFS geometry, and mdadm.conf."""

import pytest
import yaml
from ansible.module_utils.tsbed_host.disks import mdadm_conf
from hypothesis import given
from hypothesis import strategies as st

from tsbed import paths, storage
from tsbed.errors import TsbedError

UUIDS = {"tsbed-2x4-64k-1": "11111111-2222-3333-4444-555555555555"}
LINE = "ARRAY /dev/md/tsbed-2x4-64k-1 metadata=1.2 UUID=11111111:22223333:44445555:55555555\n"
THEIRS = "MAILADDR root\nARRAY /dev/md/0 UUID=aaaaaaaa:bbbbbbbb:cccccccc:dddddddd\n   spares=1\n"


def layout(disks=8, **variables):
    devices = [f"/dev/disk/by-id/{number}" for number in range(disks)]
    usual = {"storage_mode": "raid60", "storage_mount": "/data", "storage_devices": devices}
    return storage.layout(usual | variables)


def test_the_example_is_the_paper_s_24_drives():
    example = yaml.safe_load((paths.TREE / "inventory/bare-metal.example/hosts.yml").read_text())
    found = layout(**example["servers"]["hosts"]["m1"])
    assert found["stripe"] == {"unit_kb": 256, "width": 20}
    assert (found["raid"]["group_size"], found["raid"]["stripe_kb"]) == (12, 2560)
    assert found["erase"] == []


@given(st.integers(2, 64), st.integers(4, 16), st.integers(2, 16))
def test_a_file_system_stripe_is_one_whole_stripe_of_every_group(groups, size, power):
    found = layout(groups * size, storage_raid_groups=groups, storage_chunk_kb=2**power)
    raid, stripe = found["raid"], found["stripe"]
    assert stripe["unit_kb"] * stripe["width"] == raid["stripe_kb"] * groups
    assert stripe["width"] == groups * size - 2 * groups
    assert len(set(raid["groups"])) == groups
    assert max(len(f"any:{name}") for name in raid["groups"]) <= 32


def test_values_are_read_as_the_command_line_gives_them():
    found = layout(storage_mode=" Device", storage_devices="/dev/a", storage_erase="/dev/a, /dev/b")
    assert (found["devices"], found["erase"]) == (["/dev/a"], ["/dev/a", "/dev/b"])
    assert layout(12, storage_raid_groups="3")["raid"]["group_size"] == 4


@pytest.mark.parametrize(
    ("disks", "variables", "message"),
    [
        (15, {}, "Set storage_raid_groups to 3"),
        (6, {}, "groups of at least 4. Nothing was changed. Add disks"),
        (0, {}, "The 0 disks"),
        (8, {"storage_raid_groups": 1}, "storage_raid_groups: 1 is out of range"),
        (8, {"storage_chunk_kb": 96}, "not a power of two"),
        (8, {"storage_mode": "raid6"}, "Did you mean 'raid60'"),
        (8, {"storage_mode": "device"}, "takes one entry"),
        (1, {"storage_mode": "device", "storage_stripe_width": 4}, "or neither"),
        (8, {"storage_erase": ["sdb"]}, "'sdb' is not a full path"),
        (8, {"storage_mount": "/"}, "full path of a folder"),
    ],
)
def test_a_layout_that_cannot_be_built_is_refused(disks, variables, message):
    with pytest.raises(TsbedError, match=message):
        layout(disks, **variables)


@pytest.mark.parametrize(
    "before",
    [
        THEIRS,
        THEIRS.rstrip("\n"),
        THEIRS + LINE + LINE,
        "ARRAY /dev/md127 UUID=11111111:22223333:44445555:55555555\n  spares=0\n" + THEIRS,
        THEIRS + "ARRAY /dev/md/tsbed-2x4-64k-1 UUID=00000000:00000000:00000000:00000000\n",
    ],
    ids=["new", "unended", "doubled", "listed by the installer", "an earlier array"],
)
def test_mdadm_conf_has_one_line_an_array_and_keeps_foreign_ones(before):
    after = mdadm_conf.updated(before, UUIDS)
    assert after == THEIRS + LINE
    assert mdadm_conf.updated(after, UUIDS) == after
    assert mdadm_conf.updated(after, {}) == THEIRS
