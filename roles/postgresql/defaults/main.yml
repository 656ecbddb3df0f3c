---
postgresql_port: 15432
# The kind of disk to tune for: hdd, ssd, san or nvme. Virtual disks often claim to rotate.
postgresql_storage: "{{ ansible_facts.tsbed_host.storage.kind }}"

# Old versions are at https://apt-archive.postgresql.org/pub/repos/apt, suite CODENAME-pgdg-archive.
postgresql_vendor_repository:
  url: https://apt.postgresql.org/pub/repos/apt
  suite: "{{ ansible_facts.tsbed_host.distribution.codename }}-pgdg"
  key: https://www.postgresql.org/media/keys/ACCC4CF8.asc
  fingerprint: B97B0AFCAA1A47F044F244A07FCC7D46ACCC4CF8
# By codename, for `repository: distribution` without a version.
postgresql_distribution_majors: {bookworm: 15, trixie: 17, jammy: 14, noble: 16}

# For a role that builds on this one.
postgresql_flavour:
  port: "{{ postgresql_port }}"
  version: "{{ db_service_target.version }}" # PostgreSQL's, where one is asked for
  packages: {}
  repositories: []
  extensions: []
  extension_workers: {}
  settings: {}
  unreported: []
  driver_options: {}
  statements: {}
