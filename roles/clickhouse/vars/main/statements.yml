---
__clickhouse_time:
  native:
    type: DateTime64(6, 'UTC')
    date: time
    micros: toUnixTimestamp64Micro(time)
  integer:
    type: Int64
    date: toDateTime(intDiv(time, 1000000), 'UTC')
    micros: time
__clickhouse_column: "{{ __clickhouse_time['integer' if __clickhouse_integer_time else 'native'] }}"

__clickhouse_settings_tables: >-
  {% if __clickhouse_release >= 2303 %}SELECT 'server.' || name AS setting, value, changed
  FROM system.server_settings UNION ALL {% endif %}SELECT 'profile.' || name AS setting, value,
  changed FROM system.settings
  UNION ALL SELECT 'merge_tree.' || name AS setting, value, changed FROM system.merge_tree_settings

__clickhouse_sync: "{{ ' SYNC' if __clickhouse_release >= 2010 else '' }}"
__clickhouse_rollup_us: "{{ (db_service_schema.rollup | tsbed_seconds) * 1000000 }}"

# The view aggregates each insert, and merges fold its parts together.
__clickhouse_rollup:
  width_us: "{{ __clickhouse_rollup_us }}"
  lacks: >-
    SELECT 'this version has no DateTime64 for the view to keep'
    FROM system.one WHERE {{ __clickhouse_integer_time | int }}
  create:
    - DROP TABLE IF EXISTS sensor_rollup_feed{{ __clickhouse_sync }}
    - DROP TABLE IF EXISTS sensor_rollup{{ __clickhouse_sync }}
    - >-
      CREATE TABLE sensor_rollup (time DateTime64(6, 'UTC'), sensor_id Int64,
      n SimpleAggregateFunction(sum, Float64), total SimpleAggregateFunction(sum, Float64),
      low SimpleAggregateFunction(min, Float64), high SimpleAggregateFunction(max, Float64))
      ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(time) ORDER BY (sensor_id, time)
    - >-
      CREATE MATERIALIZED VIEW sensor_rollup_feed TO sensor_rollup AS
      SELECT fromUnixTimestamp64Micro(intDiv(toUnixTimestamp64Micro(sensor_data.time),
      {{ __clickhouse_rollup_us }}) * {{ __clickhouse_rollup_us }}, 'UTC') AS time, sensor_id,
      toFloat64(count()) AS n, sum(value) AS total, min(value) AS low, max(value) AS high
      FROM sensor_data GROUP BY time, sensor_id

__clickhouse_statements:
  spelling:
    time: >-
      {{ '{us}' if __clickhouse_integer_time
         else "fromUnixTimestamp64Micro(toInt64({us}), 'UTC')" }}
  rollup: "{{ __clickhouse_rollup if 'rollup' in db_service_schema else {} }}"
  reset:
    - DROP TABLE IF EXISTS sensor_data{{ __clickhouse_sync }}
    - >-
      CREATE TABLE sensor_data (time {{ __clickhouse_column.type }}, sensor_id Int64, value Float64)
      ENGINE = MergeTree PARTITION BY
      {{ db_service_schema.partition_by | regex_replace('\btime\b', __clickhouse_column.date) }}
      ORDER BY ({{ db_service_schema.order_by }})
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
    intHash64(bitXor(intHash64({{ __clickhouse_column.micros }}), toUInt64(sensor_id))),
    reinterpretAsUInt64({{ 'value' if __clickhouse_release >= 2103
    else 'reinterpretAsString(value)' }})))) AS sum
    FROM sensor_data
  describe:
    - >-
      SELECT setting AS name, value FROM ({{ __clickhouse_settings_tables }})
      WHERE changed
      OR setting IN ('profile.async_insert', '{{ db_service_settings | join("', '") }}')
    - SELECT version() AS `about.version`
    - >-
      WITH countIf(name = 'fsync_after_insert' AND value = '1') AS syncs
      SELECT if(syncs > 0, 'true', 'false') AS `about.syncs`,
      if(syncs > 0, 'The new part is synced to disk.',
      'The new part is in the page cache, not synced: a power cut can lose it.')
      AS `about.acknowledges`
      FROM system.merge_tree_settings
