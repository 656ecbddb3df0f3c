---
provisioner:
  options: {tags: "databases"}
  inventory:
    group_vars:
      all:
        db: clickhouse,clickhouse@apt
        source: portable
        tsbed_variants:
          clickhouse: {extends: stock, settings: {merge_tree.index_granularity: 4096}}
          clickhouse@apt: {source: packages}
