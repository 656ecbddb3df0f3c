---
__influxdb_1_service:
  configs:
    influxdb.conf: "{{ lookup('ansible.builtin.template', 'influxdb.conf.j2') }}"
  settings:
    # Empties the WAL once writes pause. Else a "cold" query is served from what a start replays.
    data.cache-snapshot-write-cold-duration: 1s
    # The workload bounds a batch's size and time, alike for every database.
    http.max-body-size: 0
    coordinator.write-timeout: 24h
    # The other servers do not log each request either.
    http.log-enabled: false
    data.query-log-enabled: false
    logging.level: warn
  fixed_settings:
    reporting-enabled: false
    bind-address: 127.0.0.1:{{ influxdb_rpc_port }}
    meta.dir: "{{ db_service_data_dir }}/meta"
    data.dir: "{{ db_service_data_dir }}/data"
    data.wal-dir: "{{ db_service_data_dir }}/wal"
    http.bind-address: "{{ db_service_url_host }}:{{ influxdb_port }}"
    http.auth-enabled: true
    http.pprof-enabled: false
    # Its own statistics would be a second database that never settles.
    monitor.store-enabled: false
  command: [influxd, run, -config, "{{ db_service_config_dir }}/influxdb.conf"]
  accounts: accounts-1.yml
  ports:
    - ["{{ db_service_address }}", "{{ influxdb_port | int }}"]
    - [127.0.0.1, "{{ influxdb_rpc_port | int }}"]
  ready:
    url: "{{ __influxdb_url }}/ping"
  stop_signal: TERM
  driver: influxdb
  statements: "{{ __influxdb_1_statements }}"
  readback:
    about:
      edition: OSS
      syncs: true
      compresses: true
      acknowledges: The write-ahead log is synced to disk.
    rename:
      build.Version: about.version
      config.: ""
      config-: ""
      config-httpd.: http.
    ignore: [build.*, network.*, system.*]
    # SHOW DIAGNOSTICS has no column for these.
    unreported:
      - http.auth-enabled
      - http.log-enabled
      - http.max-body-size
      - http.pprof-enabled
      - data.query-log-enabled
      - logging.level

__influxdb_1_statements:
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
