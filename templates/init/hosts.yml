---
# Where to run. As it stands, this machine is both the server and the client:
#   tsbed run -i hosts.yml -e workload=workload.yml
# Add --check first to see what would change, and -K if sudo asks for a password.
servers:
  hosts:
    localhost: {ansible_connection: local}
    # For two machines, remove both lines with localhost, and use these and the client's below.
    # m1:
    #   ansible_host: 192.0.2.1 # for ssh
    #   bench_address: 198.51.100.1 # if the benchmark has a network of its own
    #   storage_mount: /srv/tsbed # a folder on the disk to be measured

clients:
  hosts:
    localhost: {ansible_connection: local}
    # m2:
    #   ansible_host: 192.0.2.2

all:
  vars:
    # ansible_user: admin # root, or a user with sudo
    source: portable # in tsbed's own folder; or: packages, docker
    host_tuning_enabled: false # true changes the kernel's settings: for dedicated machines
    # Settings to compare, with -e db=postgresql,postgresql@async:
    # tsbed_variants:
    #   postgresql@async:
    #     settings: {synchronous_commit: "off"}
