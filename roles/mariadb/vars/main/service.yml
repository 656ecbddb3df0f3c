---
__mariadb_socket: "{{ db_service_run_dir }}/mariadb.sock"

# In whole steps of 128 MiB, which no version rounds. Null leaves the server's own size.
__mariadb_pool_steps: >-
  {{ ansible_facts.tsbed_host.memory_mb * db_service_schema.memory_percent | int // 100 // 128 }}
__mariadb_pool: "{{ (__mariadb_pool_steps * 128) ~ 'M' if __mariadb_pool_steps else none }}"

__mariadb_service:
  configs:
    mariadb.cnf: "{{ lookup('ansible.builtin.template', 'mariadb.cnf.j2') }}"
  settings:
    innodb_buffer_pool_size: "{{ __mariadb_pool }}"
    # Else a "cold" query is served from the pages that a start reads back.
    innodb_buffer_pool_dump_at_shutdown: "OFF"
    innodb_buffer_pool_load_at_startup: "OFF"
    query_cache_type: "OFF"
    # The workload bounds a batch's size and time, alike for every database.
    max_allowed_packet: 1G
    net_read_timeout: 86400
    net_write_timeout: 86400
    max_connections: "{{ [151, __preflight_plan.most_clients + 10] | max }}"
    # Above 1, each probe of the port is logged as an aborted connection.
    log_warnings: 1
  fixed_settings:
    bind_address: "{{ db_service_address }}"
    port: "{{ mariadb_port | int }}"
    socket: "{{ __mariadb_socket }}"
    pid_file: "{{ db_service_run_dir }}/mariadb.pid"
    datadir: "{{ db_service_data_dir }}/"
    tmpdir: "{{ db_service_data_dir }}"
    skip_name_resolve: "ON"
  command: [/usr/sbin/mariadbd, "--defaults-file={{ db_service_config_dir }}/mariadb.cnf"]
  # This script cuts the file's path at a space, and the paths that it reads from the file.
  initialise:
    - env
    - --chdir={{ db_service_config_dir }}
    - mariadb-install-db
    - --defaults-file=mariadb.cnf
    - --datadir={{ db_service_data_dir }}
    - --auth-root-socket-user={{ testbed_user }}
    - --skip-name-resolve
    - --skip-test-db
  accounts: accounts.yml
  ports:
    - ["{{ db_service_address }}", "{{ mariadb_port | int }}"]
  ready: {} # it opens its port last
  stop_signal: TERM
  driver: mariadb
  driver_options:
    layout: "{{ db_service_schema.layout }}"
    cycle_search: "{{ 'fetch' if db_service_schema.layout == 'bulk' else 'queries' }}"
  statements: "{{ __mariadb_statements }}"
  readback:
    about: {edition: community, compresses: false}
    # Counters and identities, which no two starts share.
    ignore: [gtid_*_pos, gtid_binlog_state, server_uid]
