---
# Copy this folder to inventory/lab, fill it in, and run
#   .venv/bin/ansible-playbook site.yml -i inventory/lab -e db=clickhouse
# Add --check first to see what would change, and -K if sudo asks for a password.
servers:
  hosts:
    m1:
      ansible_host: 192.0.2.1 # for ssh
      # bench_address: 198.51.100.1 # if the benchmark has a network of its own

      # ls -l /dev/disk/by-id: these names, unlike /dev/sdb, are the same after a reboot.
      storage_mode: raid60 # or: device, with one entry; directory, with none
      storage_raid_groups: 2
      storage_chunk_kb: 256
      storage_devices:
        - /dev/disk/by-id/wwn-DISK-01
        - /dev/disk/by-id/wwn-DISK-02
        - /dev/disk/by-id/wwn-DISK-03
        - /dev/disk/by-id/wwn-DISK-04
        - /dev/disk/by-id/wwn-DISK-05
        - /dev/disk/by-id/wwn-DISK-06
        - /dev/disk/by-id/wwn-DISK-07
        - /dev/disk/by-id/wwn-DISK-08
        - /dev/disk/by-id/wwn-DISK-09
        - /dev/disk/by-id/wwn-DISK-10
        - /dev/disk/by-id/wwn-DISK-11
        - /dev/disk/by-id/wwn-DISK-12
        - /dev/disk/by-id/wwn-DISK-13
        - /dev/disk/by-id/wwn-DISK-14
        - /dev/disk/by-id/wwn-DISK-15
        - /dev/disk/by-id/wwn-DISK-16
        - /dev/disk/by-id/wwn-DISK-17
        - /dev/disk/by-id/wwn-DISK-18
        - /dev/disk/by-id/wwn-DISK-19
        - /dev/disk/by-id/wwn-DISK-20
        - /dev/disk/by-id/wwn-DISK-21
        - /dev/disk/by-id/wwn-DISK-22
        - /dev/disk/by-id/wwn-DISK-23
        - /dev/disk/by-id/wwn-DISK-24
      # A disk that holds anything is refused, unless it is listed here too. ITS DATA IS THEN LOST.
      storage_erase: []

clients:
  hosts:
    m2:
      ansible_host: 192.0.2.2

all:
  vars:
    ansible_user: admin # root, or a user with sudo
    source: packages # or: portable, docker
    baseline_disk: true
    baseline_network: true
    # testbed_proxy: http://proxy.example:3128
    # testbed_debian_mirror: http://mirror.example/debian
    # testbed_python_index: https://mirror.example/simple
