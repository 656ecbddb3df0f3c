---
ansible:
  playbooks: {side_effect: ../_shared/benchmark.yml}
provisioner:
  inventory:
    group_vars:
      all:
        db: clickhouse,influxdb,postgresql
        steps: scaling,q1-cold
