---
# The Apache build has no compression. Where there is some it is run by hand, while settling: a
# policy goes by today's date and by its own schedule.
__timescaledb_compresses: current_setting('timescaledb.license') = 'timescale'

__timescaledb_hypertable:
  # This form is the one that 2.5 and today's versions both take.
  - >-
    SELECT create_hypertable('sensor_data', 'time',
    chunk_time_interval => INTERVAL '{{ db_service_schema.chunk_interval }}',
    create_default_indexes => false)
  - >-
    DO $$ BEGIN IF {{ __timescaledb_compresses }} THEN
    ALTER TABLE sensor_data SET (timescaledb.compress, timescaledb.compress_segmentby = '',
    timescaledb.compress_orderby = '{{ db_service_schema.compress_order }}');
    END IF; END $$

__timescaledb_compress:
  - >-
    DO $$ DECLARE newest timestamptz := (SELECT max(time) FROM sensor_data);
    BEGIN IF {{ __timescaledb_compresses }} AND newest IS NOT NULL THEN
    PERFORM compress_chunk(chunk, true) FROM show_chunks('sensor_data',
    older_than => newest - INTERVAL '{{ db_service_schema.compress_after }}') AS chunk;
    END IF; END $$

# Refreshed by hand while settling, for the same reason.
__timescaledb_rollup:
  width_us: "{{ (db_service_schema.rollup | tsbed_seconds) * 1000000 }}"
  lacks: >-
    SELECT 'this Apache-licensed build has no continuous aggregates'
    WHERE NOT {{ __timescaledb_compresses }}
  create:
    - >-
      CREATE MATERIALIZED VIEW sensor_rollup (time, sensor_id, n, total, low, high)
      WITH (timescaledb.continuous) AS
      SELECT time_bucket(INTERVAL '{{ db_service_schema.rollup | tsbed_seconds }} s', time),
      sensor_id, count(*)::float8, sum(value), min(value), max(value)
      FROM sensor_data GROUP BY 1, 2 WITH NO DATA
  settle:
    - CALL refresh_continuous_aggregate('sensor_rollup', NULL, NULL)

__timescaledb_about:
  - >-
    SELECT extversion AS "about.version",
    current_setting('timescaledb.license') || ', on PostgreSQL '
    || split_part(current_setting('server_version'), ' ', 1) AS "about.edition",
    ({{ __timescaledb_compresses }})::text AS "about.compresses",
    CASE WHEN {{ __timescaledb_compresses }} THEN ''
    ELSE 'This Apache-licensed build has no compression. The build that has it comes from '
    || 'Timescale''s own packages or its Docker image.' END AS "about.lacks"
    FROM pg_extension WHERE extname = 'timescaledb'

__timescaledb_packages: >-
  {{ ['timescaledb-2-postgresql-' ~ postgresql_major,
      'timescaledb-2-loader-postgresql-' ~ postgresql_major]
     if db_service_target.repository == 'vendor'
     else ['postgresql-' ~ postgresql_major ~ '-timescaledb'] }}

__timescaledb_flavour:
  port: "{{ timescaledb_port }}"
  version: >-
    {{ none if db_service_target.repository == 'distribution'
       else (db_service_target.image or '') | regex_search('(?<=-pg)\d+')
            or timescaledb_postgresql_major | string }}
  packages: "{{ dict(__timescaledb_packages | product([db_service_target.version])) }}"
  repositories: ["{{ timescaledb_vendor_repository }}"]
  extensions: [timescaledb]
  extension_workers: {timescaledb.max_background_workers: 8}
  settings:
    shared_preload_libraries: timescaledb
    timescaledb.telemetry_level: "off"
  # A build without telemetry has no such setting.
  unreported: [timescaledb.telemetry_level]
  driver_options: {bucket_function: time_bucket}
  statements:
    reset: "{{ postgresql_create_table + __timescaledb_hypertable }}"
    settle: "{{ __timescaledb_compress + postgresql_settle }}"
    rollup: "{{ __timescaledb_rollup if 'rollup' in db_service_schema else {} }}"
    size:
      - statement: SELECT coalesce(hypertable_size('sensor_data'), 0)
    describe: "{{ postgresql_describe + __timescaledb_about }}"
