---
provisioner:
  options: {tags: "databases"}
  inventory:
    group_vars:
      all:
        db: mariadb
        source: portable
        tsbed_variants:
          mariadb: {extends: stock, settings: {innodb_io_capacity: 321}}
