---
# The SciTS paper's versions and settings. It names no hosts, so give it after your inventory:
#   .venv/bin/ansible-playbook site.yml -i inventory/lab -i inventory/paper.example -e scale=paper
all:
  vars:
    db: clickhouse@paper,influxdb@paper,postgresql@paper,timescaledb@paper
    source: docker
    tsbed_variants:
      clickhouse@paper:
        image: yandex/clickhouse-server:22.1.3.7
      influxdb@paper:
        image: influxdb:2.1.1
      postgresql@paper:
        image: postgres:13.5
        tuning: timescaledb-tune-2021
      timescaledb@paper:
        image: timescale/timescaledb:2.5.1-pg13
        tuning: timescaledb-tune-2021
