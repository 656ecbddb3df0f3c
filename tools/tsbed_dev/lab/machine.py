"""A QEMU machine with SCSI disks, which needs neither the md driver nor spare disks here."""

import shlex
import shutil
import subprocess
from pathlib import Path

from ansible.module_utils.tsbed_host import processes

from tsbed_dev import harness
from tsbed_dev.lab import containers, ssh
from tsbed_dev.lab.roots import Root

BOOT_SECONDS = 600
DISK_BYTES = 64 << 20
SYSTEM_BYTES = 6 << 30
# All that the storage and tuning roles install, since the machine can reach no mirror.
PACKAGES = [
    "linux-image-cloud-amd64",
    "initramfs-tools",
    "udev",
    "zstd",
    "openssh-server",
    "procps",
]
PACKAGES += ["mdadm", "xfsprogs", "e2fsprogs", "lvm2", "python3-venv", "python3-packaging"]
NETWORK = r"[Match]\nName=e*\n[Network]\nAddress=10.0.2.15/24\n"
SET_UP = [
    f'printf "{NETWORK}" >/etc/systemd/network/e.network',
    "systemctl enable systemd-networkd",
    "echo m1 >/etc/hostname; echo 127.0.0.1 localhost m1 >/etc/hosts",
    "echo /dev/vda / ext4 defaults 0 1 >/etc/fstab",
    # A small initramfs, since an emulated processor has to pack it.
    'printf "MODULES=list\\nCOMPRESSLEVEL=1\\n" >/etc/initramfs-tools/conf.d/small',
    'printf "%s\\n" virtio_pci virtio_blk virtio_scsi sd_mod ext4 >>/etc/initramfs-tools/modules',
    "update-initramfs -u",
]


class Machine:
    """Its only network is ssh, forwarded from loopback."""

    def __init__(self, folder: Path, disks: int) -> None:
        self.folder = folder
        self.login = ssh.Login("127.0.0.1", ssh.make_key(folder), containers.free_port("127.0.0.1"))
        self.serials = [f"disk{number:02}" for number in range(disks)]
        self.disks = [f"/dev/disk/by-id/scsi-0QEMU_QEMU_HARDDISK_{name}" for name in self.serials]
        self.process: subprocess.Popen[bytes] | None = None

    def install(self) -> None:
        """Make the system disk, and blank data disks."""
        root, account = self.folder / "root", ssh.account_commands(self.login.key, None)
        Root("bookworm", [*containers.SYSTEMD, *PACKAGES], [*SET_UP, account]).build(root)
        for name in ("vmlinuz", "initrd.img"):
            shutil.copyfile(root / name, self.folder / name)
        for name in ["system", *self.serials]:
            with (self.folder / name).open("wb") as disk:
                disk.truncate(SYSTEM_BYTES if name == "system" else DISK_BYTES)
        harness.must(["mke2fs", "-q", "-t", "ext4", "-d", root, self.folder / "system"])
        harness.must(["rm", "-rf", "--one-file-system", root])

    def boot(self) -> None:
        """Start it, and wait until it is up."""
        forward = f"hostfwd=tcp:127.0.0.1:{self.login.port}-10.0.2.15:22"
        command = ["qemu-system-x86_64", "-nodefaults", "-display", "none", "-m", "2560"]
        command += [
            "-accel",
            "kvm" if Path("/dev/kvm").exists() else "tcg",
            "-serial",
            "file:console.log",
        ]
        command += ["-kernel", "vmlinuz", "-initrd", "initrd.img"]
        command += ["-append", "root=/dev/vda console=ttyS0 mitigations=off"]
        command += ["-drive", "file=system,format=raw,if=virtio,cache=unsafe"]
        command += ["-nic", f"user,model=virtio-net-pci,restrict=on,{forward}"]
        command += ["-device", "virtio-scsi-pci"]
        for name in self.serials:
            command += ["-drive", f"file={name},id={name},format=raw,if=none,cache=unsafe"]
            command += ["-device", f"scsi-hd,drive={name},serial={name}"]
        self.process = qemu = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL)

        def up() -> bool:
            state = harness.run(self.login.command("systemctl is-system-running --wait")).stdout
            return state.strip() in {"running", "degraded"}

        if (
            not processes.wait_until(lambda: qemu.poll() is not None or up(), BOOT_SECONDS)
            or not up()
        ):
            raise RuntimeError((self.folder / "console.log").read_text(errors="replace")[-3000:])

    def as_root(self, line: str) -> str:
        """Run a line of shell."""
        return harness.must(self.login.command(f"sudo sh -ec {shlex.quote(line)}")).strip()

    def reboot(self) -> None:
        """Boot from the initramfs that is now on its disk, with the data disks in reverse order."""
        with (self.folder / "initrd.img").open("wb") as file:
            fetch = map(str, self.login.command("sudo cat /initrd.img"))
            subprocess.run(list(fetch), stdin=subprocess.DEVNULL, stdout=file, check=True)
        harness.run(self.login.command("sudo systemctl poweroff"))
        if self.process:
            self.process.wait(BOOT_SECONDS)
        self.serials.reverse()
        self.boot()

    def end(self) -> None:
        """Pull the plug."""
        if self.process:
            self.process.kill()
            self.process.wait()
