---
# 2.2 brought the storage engine's metrics and /api/v2/config.
__influxdb_2_reports: "{{ db_service_target.version is not match('2\\.[01]\\b') }}"

__influxdb_2_service:
  configs:
    config.toml: "{{ lookup('ansible.builtin.template', 'influxdb.conf.j2') }}"
  # For the reasons given for version 1.
  settings:
    data.cache-snapshot-write-cold-duration: 1s
    storage-write-timeout: 24h
    log-level: error
  # A variant's names for version 1 hold for both. Version 2 has no limits on series.
  renamed:
    data.wal-fsync-delay: storage-wal-fsync-delay
    data.cache-max-memory-size: storage-cache-max-memory-size
    data.cache-snapshot-memory-size: storage-cache-snapshot-memory-size
    data.cache-snapshot-write-cold-duration: storage-cache-snapshot-write-cold-duration
    data.max-series-per-database: null
    data.max-values-per-tag: null
  fixed_settings:
    reporting-disabled: true
    pprof-disabled: true
    no-tasks: true
    http-bind-address: "{{ db_service_url_host }}:{{ influxdb_port }}"
    bolt-path: "{{ db_service_data_dir }}/influxd.bolt"
    engine-path: "{{ db_service_data_dir }}/engine"
  command:
    - env
    - HOME={{ db_service_run_dir }}
    - INFLUXD_CONFIG_PATH={{ db_service_config_dir }}/config.toml
    - influxd
  accounts: accounts-2.yml
  ports:
    - ["{{ db_service_address }}", "{{ influxdb_port | int }}"]
  ready:
    url: "{{ __influxdb_url }}/health"
  stop_signal: TERM
  driver: influxdb2
  driver_options: {cycle_search: angle_first}
  statements: >-
    {{ __influxdb_2_statements['reporting' if __influxdb_2_reports else 'silent'] }}
  readback:
    about: "{{ __influxdb_1_service.readback.about }}"
    rename: {health.version: about.version, config.: ""}
    ignore: [health.*]
    units: {storage-wal-fsync-delay: ns, storage-write-timeout: ns}

__influxdb_2_reset:
  - RECREATE BUCKET WITH SHARD SECONDS {{ db_service_schema.shard_duration | tsbed_seconds }}

__influxdb_2_statements:
  reporting:
    spelling: "{{ __influxdb_spelling }}"
    reset: "{{ __influxdb_2_reset }}"
    backlog:
      # One pattern, since the last appears only with the first compaction.
      - statement: GET /metrics
        columns: storage_@(cache_inuse_bytes|wal_size|compactions_active)
    quiet_ms: 1200
    size:
      - {statement: GET /metrics, columns: storage_tsm_files_disk_bytes}
    describe: [GET /health, GET /api/v2/config]
  # Nothing tells its backlog or its size, so it is given time: the cache is written out after 1 s.
  silent:
    spelling: "{{ __influxdb_spelling }}"
    reset: "{{ __influxdb_2_reset }}"
    quiet_ms: 10000
    describe: [GET /health]
