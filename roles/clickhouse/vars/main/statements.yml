---
__clickhouse_statements:
  reset:
    - DROP TABLE IF EXISTS sensor_data SYNC SETTINGS max_table_size_to_drop = 0
    - >-
      CREATE TABLE sensor_data (time DateTime64(6, 'UTC'), sensor_id Int64, value Float64)
      ENGINE = MergeTree
      PARTITION BY {{ db_service_schema.partition_by }} ORDER BY ({{ db_service_schema.order_by }})
  backlog:
    - statement: SELECT count() FROM system.merges
  quiet_ms: 1000
  size:
    - statement: >-
        SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND database = currentDatabase()
  # intHash64 is digest_mix() of tools/tsbench/src/digest.h, and a sum of UInt64 wraps.
  digest: >-
    SELECT count() AS rows,
    sum(intHash64(bitXor(
    intHash64(bitXor(intHash64(toUnixTimestamp64Micro(time)), toUInt64(sensor_id))),
    reinterpretAsUInt64(value)))) AS sum
    FROM sensor_data
  describe:
    - >-
      SELECT setting AS name, value FROM (
      SELECT 'server.' || name AS setting, value, changed FROM system.server_settings
      UNION ALL SELECT 'profile.' || name, value, changed FROM system.settings
      UNION ALL SELECT 'merge_tree.' || name, value, changed FROM system.merge_tree_settings)
      WHERE changed
      OR setting IN ('profile.async_insert', '{{ db_service_settings | join("', '") }}')
    - SELECT version() AS `about.version`
    - >-
      SELECT if(value = '1', 'true', 'false') AS `about.syncs`,
      if(value = '1', 'The new part is synced to disk.',
      'The new part is in the page cache, not synced: a power cut can lose it.')
      AS `about.acknowledges`
      FROM system.merge_tree_settings WHERE name = 'fsync_after_insert'
