---
# InnoDB keeps the rows in the order of the primary key.
__mariadb_columns: >-
  time DATETIME(6) NOT NULL, sensor_id BIGINT NOT NULL, value DOUBLE NOT NULL,
  PRIMARY KEY ({{ db_service_schema['index'] }})
__mariadb_tables:
  readings: "{{ __mariadb_columns }}"
  individual: "{{ __mariadb_columns }}"
  bulk: time DATETIME(6) NOT NULL, readings JSON NOT NULL, KEY (time)

__mariadb_statements:
  reset:
    - DROP TABLE IF EXISTS sensor_data
    - CREATE TABLE sensor_data ({{ __mariadb_tables[db_service_schema.layout] }}) ENGINE = InnoDB
  settle:
    - ANALYZE TABLE sensor_data
    # Writes the table's changed pages out.
    - FLUSH TABLES sensor_data FOR EXPORT
    - UNLOCK TABLES
  size:
    - statement: >-
        SELECT data_length, index_length FROM information_schema.tables
        WHERE table_schema = database() AND table_name = 'sensor_data'
  describe:
    - >-
      SELECT lower(variable_name) AS name, variable_value AS value
      FROM information_schema.global_variables
    - >-
      SELECT substring_index(version(), '-', 1) AS `about.version`,
      if(syncs, 'true', 'false') AS `about.syncs`,
      if(syncs, 'The redo log is synced to disk.',
      'The redo log is not yet synced: a crash can lose the rows.') AS `about.acknowledges`
      FROM (SELECT @@innodb_flush_log_at_trx_commit IN (1, 3) AS syncs) AS durability
  spelling:
    time: (TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL {us} MICROSECOND)
    sensor: "{id}"
    joint: ", "
    sensors: "{all}"
