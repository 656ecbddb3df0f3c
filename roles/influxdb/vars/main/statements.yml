---
__influxdb_statements:
  reset:
    - DROP DATABASE {{ db_service_database }}
    - >-
      CREATE DATABASE {{ db_service_database }}
      WITH SHARD DURATION {{ db_service_schema.shard_duration }}
  backlog:
    - {statement: SHOW STATS FOR 'tsm1_cache', columns: "*.memBytes"}
    - {statement: SHOW STATS FOR 'tsm1_wal', columns: "*DiskBytes"}
    - {statement: SHOW STATS FOR 'tsm1_engine', columns: "*CompactionsActive"}
  # Compactions are planned once a second.
  quiet_ms: 1200
  size:
    - {statement: SHOW STATS FOR 'tsm1_filestore', columns: "*.diskBytes"}
  describe:
    - SHOW DIAGNOSTICS
