---
provisioner:
  options: {tags: "databases"}
  inventory:
    group_vars:
      all:
        source: portable
