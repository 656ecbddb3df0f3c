---
provisioner:
  options: {tags: "host_tuning"}
  inventory:
    group_vars:
      all:
        host_tuning_swappiness: 7
