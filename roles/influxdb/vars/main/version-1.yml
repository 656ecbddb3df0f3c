---
__influxdb_udp: "{{ db_service_target.lossy | default(false) }}"
__influxdb_fixed_settings:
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
__influxdb_udp_settings:
  udp.enabled: true
  udp.bind-address: "{{ db_service_url_host }}:{{ influxdb_port }}"
  udp.database: "{{ db_service_database }}"
  udp.precision: u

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
  fixed_settings: >-
    {{ __influxdb_fixed_settings | combine(__influxdb_udp_settings if __influxdb_udp else {}) }}
  command: [influxd, run, -config, "{{ db_service_config_dir }}/influxdb.conf"]
  accounts: accounts-1.yml
  ports:
    - ["{{ db_service_address }}", "{{ influxdb_port | int }}"]
    - [127.0.0.1, "{{ influxdb_rpc_port | int }}"]
  ready:
    url: "{{ __influxdb_url }}/ping"
  stop_signal: TERM
  driver: influxdb
  driver_options: {cycle_search: angle_first}
  statements: "{{ __influxdb_1_statements }}"
  readback:
    about:
      edition: OSS
      syncs: "{{ not __influxdb_udp }}"
      compresses: true
      acknowledges: >-
        {{ 'Nothing is acknowledged: a write ends when its datagram is sent.' if __influxdb_udp
           else 'The write-ahead log is synced to disk.' }}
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

__influxdb_spelling: {time: "{us}u", joint: "|", sensors: "/^({all})$/"}
__influxdb_rollup_select: >-
  SELECT count(value) AS n, sum(value) AS total, min(value) AS low, max(value) AS high
  INTO sensor_rollup FROM sensor_data
__influxdb_rollup_groups: >-
  GROUP BY time({{ db_service_schema.rollup | tsbed_seconds }}s), * fill(none)

# A continuous query only looks at the last interval by the clock. Older rows are filled in by
# running its statement once, while settling.
__influxdb_rollup:
  width_us: "{{ (db_service_schema.rollup | tsbed_seconds) * 1000000 }}"
  create:
    - >-
      CREATE CONTINUOUS QUERY sensor_rollup ON {{ db_service_database }}
      BEGIN {{ __influxdb_rollup_select }} {{ __influxdb_rollup_groups }} END
  settle:
    - >-
      {{ __influxdb_rollup_select }} WHERE time >= 0 AND time < '2200-01-01'
      {{ __influxdb_rollup_groups }}

__influxdb_1_statements:
  spelling: "{{ __influxdb_spelling }}"
  rollup: "{{ __influxdb_rollup if 'rollup' in db_service_schema else {} }}"
  reset:
    - DROP DATABASE {{ db_service_database }}
    - >-
      CREATE DATABASE {{ db_service_database }}
      WITH SHARD DURATION {{ db_service_schema.shard_duration }}
  backlog:
    - {statement: SHOW STATS FOR 'tsm1_cache', columns: "*.memBytes"}
    - {statement: SHOW STATS FOR 'tsm1_wal', columns: "*DiskBytes"}
    - {statement: SHOW STATS FOR 'tsm1_engine', columns: "*CompactionsActive"}
  # Compactions are planned once a second, and datagrams wait up to a second for their batch.
  quiet_ms: "{{ 1200 + (1000 if __influxdb_udp else 0) }}"
  size:
    - {statement: SHOW STATS FOR 'tsm1_filestore', columns: "*.diskBytes"}
  describe:
    - SHOW DIAGNOSTICS
