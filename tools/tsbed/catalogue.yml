---
# The catalogue: one entry per database, named as its role is. Add new ones at the end: a
# database's colour in reports follows from its place.
#
#   default          run when neither `db` nor the workload names databases
#   only_by_name     left out of `all`, since it needs a tool that tsbed does not install
#   sources          where it can come from (tsbed/sources.py), and the `version` that the vendor's
#                    packages and images are asked for unless a variant names one
#   driver           its folder in tools/tsbench/src/drivers
#   client_packages  what that driver needs on the client, as Debian packages
#   bytes_per_row, rows_per_s
#                    rough, for `tsbed plan` and the free-disk check only
#   variants         `stock` is the server's own defaults, and names every key of `schema`
#                    (null where only some variants have it). `default` is the name without a
#                    variant, and what others extend unless they say. Besides settings and schema:
#                      cluster  it spans all hosts in `servers`
#                      gather   one write of its layout holds so much time
#                      lossy    its transport may drop rows

clickhouse:
  default: true
  sources:
    portable: true
    packages: {repository: vendor}
    docker: {image: "clickhouse/clickhouse-server:{version}"}
    version: "25.8"
  driver: clickhouse
  client_packages: []
  bytes_per_row: 16
  rows_per_s: 2000000
  variants:
    stock:
      schema: {partition_by: toYYYYMMDD(time), order_by: "time, sensor_id", rollup: null}
    default:
      extends: stock
      settings:
        server.max_server_memory_usage_to_ram_ratio: 0.9
        profile.async_insert: 0
        merge_tree.index_granularity: 8192
    paper: {}
    durable:
      settings:
        merge_tree.fsync_after_insert: 1
        merge_tree.fsync_part_directory: 1
        # A merge replaces parts that were synced, so its own part must be too.
        merge_tree.min_rows_to_fsync_after_merge: 1
    cluster: {cluster: true}
    sensor-first:
      schema: {order_by: "sensor_id, time"}
    long-range:
      extends: sensor-first
      schema: {partition_by: toMonday(time), rollup: 30m}

influxdb:
  aliases: [influx]
  default: true
  sources:
    portable: true
    packages: {repository: vendor}
    docker: {image: "influxdb:{version}"}
    version: "2.7"
    refused: {"3": InfluxDB 3 is not supported yet. Ask for a version 1 or 2.}
  driver: influxdb
  client_packages: [libcurl4-openssl-dev, libmpack-dev, libyajl-dev]
  bytes_per_row: 16
  rows_per_s: 250000
  variants:
    stock:
      schema: {shard_duration: 7d, rollup: null}
    default:
      extends: stock
      settings:
        data.wal-fsync-delay: 0s
        data.cache-max-memory-size: 1098907648 # 1048 MiB
        data.cache-snapshot-memory-size: 104857600 # 100 MiB
        data.max-series-per-database: 0
        data.max-values-per-tag: 0
    paper: {}
    durable: {} # it always syncs its WAL before it answers
    sensor-first: {} # it always stores a series together
    long-range:
      schema: {shard_duration: 1d, rollup: 30m}
    udp: {lossy: true}

postgresql:
  aliases: [postgres, pg]
  default: true
  sources:
    portable: true
    packages: {repository: distribution, majors_side_by_side: true}
    docker: {image: "postgres:{version}"}
    version: "17"
  driver: postgresql
  client_packages: [libpq-dev]
  bytes_per_row: 100
  rows_per_s: 350000
  variants: &postgresql_variants
    stock:
      schema: {index: "time, sensor_id"}
    default: {extends: stock, tuning: pgtune}
    paper: {tuning: timescaledb-tune-2021}
    durable:
      settings: {fsync: "on", synchronous_commit: "on"}
    sensor-first:
      schema: {index: "sensor_id, time"}

timescaledb:
  aliases: [timescale]
  default: true
  sources:
    portable: true
    packages: {repository: vendor}
    docker: {image: "timescale/timescaledb:{version}-pg17"}
    version: 2.19.3
  driver: postgresql
  client_packages: [libpq-dev]
  bytes_per_row: 100
  rows_per_s: 300000
  variants:
    <<: *postgresql_variants
    stock:
      schema:
        index: time, sensor_id
        chunk_interval: 12 hours
        compress_after: 7 days
        compress_order: sensor_id, time DESC
        rollup: null
    long-range:
      schema: {index: "sensor_id, time DESC", chunk_interval: 1 day, rollup: 30m}
    uncompressed:
      schema: {compress_after: 1000 years}

iotdb:
  sources: {portable: true}
  driver: iotdb
  client_packages: []
  bytes_per_row: 16
  rows_per_s: 1000000
  variants:
    stock:
      schema: {device_sensors: 100, aligned: true}
    default: {extends: stock}
    paper: {}
    durable:
      settings: {wal_mode: SYNC}
    sensor-first: {} # it always keeps a series together

mariadb:
  aliases: [maria]
  sources: {portable: true}
  driver: mariadb
  client_packages: [libmariadb-dev]
  bytes_per_row: 100
  rows_per_s: 200000
  variants:
    stock:
      schema: {layout: readings, index: "time, sensor_id", memory_percent: 0}
    default:
      extends: stock
      schema: {memory_percent: 50}
    paper: {}
    durable:
      settings: {innodb_flush_log_at_trx_commit: 1}
    sensor-first:
      schema: {index: "sensor_id, time"}
    individual:
      extends: stock
      schema: {layout: individual}
    bulk:
      extends: stock
      schema: {layout: bulk}
      gather: 1s

mongodb:
  aliases: [mongo]
  only_by_name: true
  sources: {portable: true}
  driver: mongodb
  client_packages: [libmongoc-dev]
  bytes_per_row: 100
  rows_per_s: 150000
  variants:
    stock:
      schema: {layout: readings, index: "time, sensor_id", journaled: false}
    default: {extends: stock}
    paper: {}
    durable:
      schema: {journaled: true}
    sensor-first:
      schema: {index: "sensor_id, time"}
    individual:
      schema: {layout: individual}
    bulk:
      schema: {layout: bulk}
      gather: 1s
