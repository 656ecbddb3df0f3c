---
ansible:
  playbooks:
    prepare: prepare.yml
provisioner:
  options: {tags: "databases"}
  inventory:
    group_vars:
      all:
        db: mongodb
        source: portable
        tsbed_variants:
          mongodb: {extends: stock, settings: {storage.wiredTiger.engineConfig.cacheSizeGB: 0.5}}
scenario:
  test_sequence: [create, prepare, converge, idempotence, verify, destroy]
