---
__mongodb_socket: "{{ db_service_run_dir }}/mongodb-{{ mongodb_port }}.sock"
__mongodb_journaled: "{{ db_service_schema.journaled | bool }}"
__mongodb_compressor: storage.wiredTiger.collectionConfig.blockCompressor

__mongodb_service:
  build: conda-forge's package
  packages: {mongodb: "{{ __mongodb_version }}"}
  run: "{{ testbed_unprivileged }}"
  configs:
    mongod.conf: "{{ lookup('ansible.builtin.template', 'mongod.conf.j2') }}"
  settings:
    # The other servers do not log each request or record their own statistics either.
    systemLog.quiet: true
    operationProfiling.slowOpThresholdMs: 86400000
    setParameter.diagnosticDataCollectionEnabled: false
  fixed_settings:
    net.bindIp: "{{ db_service_address }}"
    net.ipv6: "{{ ':' in db_service_address }}"
    net.port: "{{ mongodb_port | int }}"
    net.unixDomainSocket.pathPrefix: "{{ db_service_run_dir }}"
    security.authorization: enabled
    storage.dbPath: "{{ db_service_data_dir }}"
  command:
    - env
    - --chdir={{ db_service_data_dir }}
    - "{{ __mongodb_prefix }}/bin/mongod"
    - --config={{ db_service_config_dir }}/mongod.conf
  accounts: accounts.yml
  ports:
    - ["{{ db_service_address }}", "{{ mongodb_port | int }}"]
  ready: {} # it opens its port last
  stop_signal: TERM
  driver: mongodb
  driver_options:
    layout: "{{ db_service_schema.layout }}"
    journaled: "{{ __mongodb_journaled }}"
    cycle_search: "{{ 'fetch' if db_service_schema.layout == 'bulk' else 'queries' }}"
  statements: "{{ __mongodb_statements }}"
  readback:
    about:
      edition: community
      syncs: "{{ __mongodb_journaled }}"
      compresses: "{{ db_service_target.settings.get(__mongodb_compressor) != 'none' }}"
      acknowledges: >-
        {{ 'The journal is synced to disk.' if __mongodb_journaled
           else 'The rows are in memory: a crash can lose them until the journal is synced.' }}
    rename: {parsed.: "", version: about.version, versionArray: build.versionArray}
    ignore: [argv.*, build.*, buildEnvironment.*, ok]
