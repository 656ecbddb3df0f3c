"""Builds RAID6 groups under RAID0, or takes up what is there. Each step can be cut off."""

from .. import HostError, sysfs
from . import guard, mdadm_conf, survey
from .guard import Layout, Verdict
from .steps import Steps
from .survey import Disk

REBUILD = (
    "To start anew and lose its data, run playbooks/teardown.yml -e teardown_erase_disks=true."
)


def _holder(members: list[Disk]) -> str | None:
    """Return the array that runs on some disks. A boot may leave one half assembled."""
    for name in {name for disk in members for name in sysfs.holders(disk.name)}:
        if sysfs.text(sysfs.BLOCKS / name / "md/array_state") not in {"", "inactive", "clear"}:
            return name
    return None


def _running(name: str, members: list[Disk], steps: Steps) -> Disk | None:
    """Return an existing array, assembled. A dry run cannot look into one that is stopped."""
    if not _holder(members) and steps.will(f"assemble {name}, and keep what it holds"):
        for disk in members:
            steps.release(disk.name)
        steps.run("mdadm", "--assemble", "--run", f"/dev/md/{name}", *(d.path for d in members))
    holder = _holder(members)
    return survey.look(f"/dev/{holder}") if holder else None


def _create(name: str, options: list[str], paths: list[str], steps: Steps) -> Disk | None:
    if not steps.will(f"create {name} ({' '.join(options)}) of {' '.join(paths)}"):
        return None
    # --run skips mdadm's own question about used disks; the guard has been asked.
    fixed = ["--run", "--metadata=1.2", "--homehost=any", f"--name={name}"]
    path = f"/dev/md/{name}"
    steps.run("mdadm", "--create", path, *fixed, *options, f"--raid-devices={len(paths)}", *paths)
    # What its disks once held shows through a new array.
    steps.wipe(path)
    return survey.look(path)


def _groups(layout: Layout, verdict: Verdict, steps: Steps) -> list[Disk | None]:
    raid, size = layout["raid"], layout["raid"]["group_size"]
    groups = {name: _running(name, members, steps) for name, members in verdict.kept.items()}
    missing = [name for name in raid["groups"] if name not in groups]
    used = [group for group in groups.values() if group and guard.array_uuid(group, raid["name"])]
    if missing and (used or len(verdict.fresh) != len(missing) * size):
        raise HostError(
            f"Too few disks of {missing[0]} are left to start {raid['name']}. {REBUILD}"
        )
    options = ["--level=6", f"--chunk={raid['chunk_kb']}K", "--bitmap=internal"]
    for disk in verdict.fresh if missing else []:
        if (disk.signatures or disk.above) and steps.will(f"erase {disk.path}"):
            steps.wipe(disk.path)
    for index, name in enumerate(missing):
        paths = [disk.path for disk in verdict.fresh[index * size : (index + 1) * size]]
        groups[name] = _create(name, options, paths, steps)
    return [groups[name] for name in raid["groups"]]


def check_inside(arrays: list[Disk], verdict: Verdict) -> None:
    """Refuse to overwrite what somebody put into our arrays, unless their disks may be erased."""
    for array in arrays:
        disks = [d.name for d in verdict.disks if array.name in sysfs.above(d.name)]
        if array.mounts or (array.signatures and not verdict.erasable.issuperset(disks)):
            raise HostError(
                f"{array.path} is tsbed's array, but holds {guard.contents(array)}. To erase it, "
                "unmount it and list all of its disks in storage_erase."
            )


def _uuid(path: str, name: str) -> str:
    return guard.array_uuid(survey.look(path), name) or ""


def build(layout: Layout, verdict: Verdict, steps: Steps) -> Disk | None:
    """Return the whole array; in a dry run, only if it runs already."""
    raid = layout["raid"]
    found = _groups(layout, verdict, steps)
    groups = [group for group in found if group]
    options = ["--level=0", f"--chunk={raid['stripe_kb']}K"]
    if len(groups) < len(found):
        if len(verdict.kept) < len(found):
            _create(raid["name"], options, raid["groups"], steps)
        return None
    uuids = {guard.array_uuid(group, raid["name"]) for group in groups}
    if len(uuids) == 1 and None not in uuids:
        whole = _running(raid["name"], groups, steps)
    else:
        check_inside(groups, verdict)
        for group in groups:
            steps.wipe(group.path)
        whole = _create(raid["name"], options, [group.path for group in groups], steps)
    if whole:
        members = [f"/dev/{sysfs.below(group.name)[1]}" for group in groups] + [groups[0].path]
        names = [*raid["groups"], raid["name"]]
        mdadm_conf.record(dict(zip(names, map(_uuid, members, names), strict=True)), steps)
    return whole


def stop(layout: Layout, verdict: Verdict, steps: Steps, *, erase: bool) -> None:
    """Stop the arrays, and take them out of mdadm.conf. Their labels stay, unless erased."""
    for name, members in verdict.kept.items():
        if any(sysfs.holders(disk.name) for disk in members) and steps.will(f"stop {name}"):
            for disk in members:
                steps.release(disk.name)
    for disk in verdict.disks if erase else []:
        ours = any(guard.array_uuid(disk, name) for name in layout["raid"]["groups"])
        if ours and steps.will(f"erase {disk.path}"):
            steps.wipe(disk.path)
    mdadm_conf.record({}, steps)
