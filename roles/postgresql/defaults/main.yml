---
postgresql_port: 15432
# The kind of disk to tune for: hdd, ssd, san or nvme. Virtual disks often claim to rotate.
postgresql_storage: "{{ ansible_facts.tsbed_host.storage.kind }}"

# For a role that builds on this one.
postgresql_flavour:
  port: "{{ postgresql_port }}"
  packages: []
  extensions: []
  extension_workers: {}
  settings: {}
  unreported: []
  driver_options: {}
  statements: {}
