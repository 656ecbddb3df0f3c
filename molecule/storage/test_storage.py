def test_the_mount_is_aligned_xfs(m1):
    mount = m1.mount_point("/srv/bench-data")
    assert mount.filesystem == "xfs"
    assert {"noatime", "sunit=128", "swidth=512"} <= set(mount.options)


def test_fstab_has_it_once_by_uuid(m1):
    uuid = m1.check_output("blkid -p -s UUID -o value $(findmnt -no SOURCE /srv/bench-data)")
    lines = [line for line in m1.file("/etc/fstab").content_string.splitlines() if "xfs" in line]
    assert lines == [f"UUID={uuid} /srv/bench-data xfs noatime,nofail 0 0"]
