---
timescaledb_port: 15433
# The PostgreSQL under the vendor's packages, and in an image whose tag does not end in -pgN.
timescaledb_postgresql_major: 17
timescaledb_vendor_repository:
  url: https://packagecloud.io/timescale/timescaledb/{{ ansible_facts.tsbed_host.distribution.id }}/
  suite: "{{ ansible_facts.tsbed_host.distribution.codename }}"
  key: https://packagecloud.io/timescale/timescaledb/gpgkey
  fingerprint: 1005FB68604CE9B8F6879CF759F18EDF47F24417
