"""Test hosts on this machine: containers with systemd, and a virtual machine with many disks."""
