---
__postgresql_port: "{{ postgresql_flavour.port | int }}"
__postgresql_driver_packages:
  - psycopg==3.3.11
  - psycopg-binary==3.3.11
  - typing-extensions==4.16.0

__postgresql_tuned: >-
  {{ db_service_target.tuning | tsbed_tune(
       memory_mb=ansible_facts.tsbed_host.memory_mb,
       cpus=testbed_cpus.server | length or ansible_facts.tsbed_host.cpus,
       storage=postgresql_storage,
       pg_version=postgresql_major,
       clients=__preflight_plan.most_clients,
       shared=testbed_one_machine,
       features=['lz4'],
       extension_workers=postgresql_flavour.extension_workers) }}

__postgresql_service:
  configs:
    postgresql.conf: "{{ lookup('ansible.builtin.template', 'postgresql.conf.j2') }}"
    pg_hba.conf: "{{ lookup('ansible.builtin.template', 'pg_hba.conf.j2') }}"
    pg_ident.conf: "{{ lookup('ansible.builtin.template', 'pg_ident.conf.j2') }}"
  settings: "{{ __postgresql_tuned | combine(postgresql_flavour.settings) }}"
  fixed_settings:
    listen_addresses: "{{ db_service_address }}"
    port: "{{ __postgresql_port }}"
    data_directory: "{{ db_service_data_dir }}"
    hba_file: "{{ db_service_config_dir }}/pg_hba.conf"
    ident_file: "{{ db_service_config_dir }}/pg_ident.conf"
    unix_socket_directories: "{{ db_service_run_dir }}"
    password_encryption: scram-sha-256
  command:
    - "{{ __postgresql_bin }}postgres"
    - --config-file={{ db_service_config_dir }}/postgresql.conf
  initialise:
    - "{{ __postgresql_bin }}initdb"
    - --username=postgres
    - --auth=peer
    - --locale=C
    - --encoding=UTF8
    - --no-sync
    - "{{ db_service_data_dir }}"
  accounts: accounts.yml
  ports:
    - ["{{ db_service_address }}", "{{ __postgresql_port }}"]
  ready: {file: "{{ db_service_data_dir }}/postmaster.pid", word: ready} # as pg_ctl does
  stop_signal: INT
  driver: postgresql
  driver_options: "{{ postgresql_flavour.driver_options }}"
  statements: >-
    {{ __postgresql_statements | combine(postgresql_flavour.statements) }}
  readback:
    about: {edition: community, compresses: false}
    unreported: "{{ postgresql_flavour.unreported }}"
