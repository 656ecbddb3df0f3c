"""A container may not tune the kernel. tests/hosts/test_raid.py has a host that may."""

import json


def test_what_the_host_cannot_set_is_recorded(m1):
    record = json.loads(m1.file("/var/lib/tsbed/kernel.json").content_string)
    assert record["refused"]["swappiness"] == "7: Read-only file system"
    assert (
        m1.file("/proc/sys/vm/swappiness").content_string
        == record["old"]["/proc/sys/vm/swappiness"] + "\n"
    )
