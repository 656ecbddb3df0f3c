---
__clickhouse_url: http://{{ db_service_url_host }}:{{ clickhouse_http_port }}

# The release that brought a setting. An older server would not start with it, or would ignore it.
__clickhouse_since:
  server.max_server_memory_usage_to_ram_ratio: 2006
  profile.async_insert: 2111
  profile.use_query_cache: 2302
  server.async_load_databases: 2312
  profile.use_query_condition_cache: 2503

# A cold query must not pay for loading the table, nor a warm one be answered from a cache.
__clickhouse_uncached:
  server.async_load_databases: 0
  profile.use_query_cache: 0
  profile.use_query_condition_cache: 0

__clickhouse_library:
  build: >-
    chdb-core {{ __clickhouse_library_version }}, ClickHouse's engine as a library, run as a server
  packages:
    chdb-core: "{{ __clickhouse_library_version }}"
  # The library sizes these for a short-lived process; a server has these values.
  settings:
    server.background_pool_size: 16
    server.background_schedule_pool_size: 512
  run: "{{ testbed_unprivileged }}"
  command:
    - "{{ testbed_venv }}/bin/python"
    - -I
    - "{{ __clickhouse_launcher }}"
    - "{{ db_service_config_dir }}"
    - "{{ db_service_data_dir }}"
    - "{{ __clickhouse_url }}"
    - "{{ db_service_user }}"
    - "{{ testbed_password_file }}"
  edition: chdb-core

__clickhouse_server:
  secrets:
    users.d/password.xml: "{{ lookup('ansible.builtin.template', 'password.xml.j2') }}"
  # The size that the vendor's configuration gives it; old servers have no default.
  settings:
    server.mark_cache_size: 5368709120
  command:
    - env
    - CLICKHOUSE_WATCHDOG_ENABLE=0 # it would stand between the server and its signal
    - clickhouse-server
    - --config-file={{ db_service_config_dir }}/config.xml
  edition: server

__clickhouse_build: "{{ __clickhouse_library if __clickhouse_is_library else __clickhouse_server }}"

__clickhouse_service:
  build: "{{ __clickhouse_build.build | default('') }}"
  packages: "{{ __clickhouse_build.packages | default({}) }}"
  run: "{{ __clickhouse_build.run | default([]) }}"
  command: "{{ __clickhouse_build.command }}"
  secrets: "{{ __clickhouse_build.secrets | default({}) | combine(__clickhouse_shape.secrets) }}"
  configs:
    config.xml: "{{ lookup('ansible.builtin.template', 'config.xml.j2') }}"
    users.xml: "{{ lookup('ansible.builtin.template', 'users.xml.j2') }}"
  settings: >-
    {{ __clickhouse_build.settings | combine(__clickhouse_uncached, __clickhouse_shape.settings) }}
  renamed: >-
    {{ dict(__clickhouse_since | dict2items | selectattr('value', '>', __clickhouse_release)
            | map(attribute='key') | product([none])) }}
  fixed_settings:
    server.listen_host: "{{ db_service_address }}"
    server.tcp_port: "{{ clickhouse_port | int }}"
    server.http_port: "{{ clickhouse_http_port | int }}"
    server.path: "{{ db_service_data_dir }}{{ '' if __clickhouse_is_library else '/' }}"
    server.max_table_size_to_drop: 0
  accounts: accounts.yml
  ports:
    - ["{{ db_service_address }}", "{{ clickhouse_port | int }}"]
    - ["{{ db_service_address }}", "{{ clickhouse_http_port | int }}"]
  ready:
    url: "{{ __clickhouse_url }}/ping"
  stop_signal: TERM
  driver: clickhouse
  driver_options: {integer_time: "{{ __clickhouse_integer_time }}"}
  statements: "{{ __clickhouse_shape.statements }}"
  readback:
    about: {edition: "{{ __clickhouse_build.edition }}", compresses: true}
    # Being able to connect shows the first three; old servers report none of their own.
    unreported:
      - server.listen_host
      - server.tcp_port
      - server.http_port
      - server.path
      - server.max_table_size_to_drop
