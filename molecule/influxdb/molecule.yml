---
provisioner:
  options: {tags: "databases"}
  inventory:
    group_vars:
      all:
        db: influxdb
