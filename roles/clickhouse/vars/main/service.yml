---
# files/launcher.py uses a private call of exactly this version.
__clickhouse_version: 26.11.1
__clickhouse_launcher: "{{ testbed_home }}/clickhouse-launcher.py"
__clickhouse_url: http://{{ db_service_url_host }}:{{ clickhouse_http_port }}

__clickhouse_service:
  build: chdb-core {{ __clickhouse_version }}, ClickHouse's engine as a library, run as a server
  packages:
    chdb-core: "{{ __clickhouse_version }}"
  configs:
    config.xml: "{{ lookup('ansible.builtin.template', 'config.xml.j2') }}"
    users.xml: "{{ lookup('ansible.builtin.template', 'users.xml.j2') }}"
  settings:
    # The library sizes these for a short-lived process; a server has these values.
    server.background_pool_size: 16
    server.background_schedule_pool_size: 512
    # A cold query must not pay for loading the table, nor a warm one be answered from a cache.
    server.async_load_databases: 0
    profile.use_query_cache: 0
    profile.use_query_condition_cache: 0
  fixed_settings:
    server.listen_host: "{{ db_service_address }}"
    server.tcp_port: "{{ clickhouse_port | int }}"
    server.http_port: "{{ clickhouse_http_port | int }}"
    server.path: "{{ db_service_data_dir }}"
  command:
    - setpriv
    - --reuid={{ testbed_user }}
    - --regid={{ testbed_user }}
    - --clear-groups
    - --no-new-privs
    - "{{ testbed_venv }}/bin/python"
    - -I
    - "{{ __clickhouse_launcher }}"
    - "{{ db_service_config_dir }}"
    - "{{ db_service_data_dir }}"
    - "{{ __clickhouse_url }}"
    - "{{ db_service_user }}"
    - "{{ testbed_password_file }}"
  accounts: accounts.yml
  ports:
    - ["{{ db_service_address }}", "{{ clickhouse_port | int }}"]
    - ["{{ db_service_address }}", "{{ clickhouse_http_port | int }}"]
  ready:
    url: "{{ __clickhouse_url }}/ping"
  stop_signal: TERM
  driver: clickhouse
  statements: "{{ __clickhouse_statements }}"
  readback:
    about: {edition: chdb-core, compresses: true}
    # Being able to connect shows these.
    unreported: [server.listen_host, server.tcp_port, server.http_port]
