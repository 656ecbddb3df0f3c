---
postgresql_create_table:
  - DROP TABLE IF EXISTS sensor_data CASCADE
  - >-
    CREATE TABLE sensor_data
    (time timestamptz NOT NULL, sensor_id bigint NOT NULL, value double precision NOT NULL)
  - CREATE INDEX ON sensor_data ({{ db_service_schema['index'] }})

postgresql_settle:
  - VACUUM ANALYZE sensor_data
  - CHECKPOINT

postgresql_describe:
  - SELECT name, current_setting(name) AS value, coalesce(unit, '') AS unit FROM pg_settings
  - >-
    SELECT split_part(current_setting('server_version'), ' ', 1) AS "about.version",
    syncs::text AS "about.syncs",
    CASE WHEN syncs THEN 'The write-ahead log is synced to disk.'
    ELSE 'The write-ahead log is not yet synced: a crash can lose the rows.' END
    AS "about.acknowledges"
    FROM (SELECT current_setting('fsync') = 'on'
    AND current_setting('synchronous_commit') <> 'off' AS syncs) AS durability

__postgresql_statements:
  spelling: {time: "TIMESTAMPTZ '{iso}+00'"}
  reset: "{{ postgresql_create_table }}"
  settle: "{{ postgresql_settle }}"
  backlog:
    - statement: SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'autovacuum worker'
  size:
    - statement: SELECT pg_total_relation_size('sensor_data')
  describe: "{{ postgresql_describe }}"
