---
# For the database's role, which gets `db_service_target` from the playbook.
db_service_dir: "{{ testbed_state_dir }}/targets/{{ db_service_target.name }}"
db_service_config_dir: "{{ db_service_dir }}/config"
db_service_run_dir: "{{ db_service_dir }}/run"
db_service_data_dir: "{{ [storage_mount, db_service_target.name, 'data'] | path_join }}"
db_service_schema: "{{ db_service_target.schema }}"
db_service_user: tsbed
db_service_database: tsbed
db_service_password: >-
  {{ hostvars[testbed_server].__db_service_password.content | default('') | b64decode | trim }}
db_service_address: "{{ __preflight_listen.address }}"
db_service_url_host: >-
  {{ '[' ~ db_service_address ~ ']' if ':' in db_service_address else db_service_address }}
# Who may log in: the clients, the other servers, and the server's own host while it is set up.
db_service_admitted: "{{ ([db_service_address] + testbed_admitted) | unique }}"
# A variant's settings go over the role's, and its null takes one away.
db_service_settings: >-
  {{ db_service_spec.settings | combine(db_service_target.settings)
     | tsbed_renamed(db_service_spec.renamed | default({})) }}
db_service_all_settings: "{{ db_service_settings | combine(db_service_spec.fixed_settings) }}"

# Two testbeds on a host get names of their own. To systemd, an @ would mean a template.
__db_service_id: >-
  tsbed-{{ db_service_target.name | replace('@', '.at.') }}-{{
  (testbed_state_dir | hash('sha1'))[:6] }}
__db_service_unit: "{{ __db_service_id }}.service"
__db_service_log: "{{ db_service_dir }}/server.log"
__db_service_managers:
  systemd:
    kind: systemd
    unit: "{{ __db_service_unit }}"
    config: /etc/systemd/system/{{ __db_service_unit }}
  supervisor:
    kind: supervisor
    command: ["{{ testbed_venv }}/bin/supervisord", -c, "{{ db_service_dir }}/supervisord.conf"]
    config: "{{ db_service_dir }}/supervisord.conf"
  docker:
    kind: docker
    container: "{{ __db_service_id }}"
__db_service_manager: >-
  {{ __db_service_managers['docker' if db_service_target.source == 'docker'
                           else 'systemd' if ansible_facts.tsbed_host.systemd else 'supervisor'] }}
__db_service_packages: "{{ db_service_spec.packages | default(none) or db_source_packages }}"
__db_service_run: "{{ db_service_spec.run | default(none) or db_source_run }}"
# A variant may bring its own schema. The first statement of `reset` only drops.
__db_service_statements: >-
  {{ db_service_spec.statements
     | combine({'reset': db_service_spec.statements.reset[:1] + db_service_target.create}
               if 'create' in db_service_target else {}) }}

# A fence has two jobs: to admit only the testbed's hosts, and to hold a server that binds every
# address to those that it was given. Only the first can be turned off.
__db_service_screened: "{{ db_service_fence | bool and not testbed_on_loopback }}"
__db_service_confined: "{{ db_service_spec.binds_everywhere | default(false) }}"
__db_service_fenced: "{{ __db_service_screened or __db_service_confined }}"
__db_service_fence:
  table: "{{ __db_service_id | regex_replace('\\W', '_') }}"
  rules: "{{ db_service_dir }}/fence.nft"

__db_service_folders:
  - {path: "{{ db_service_config_dir }}", group: "{{ testbed_user }}", mode: "0750"}
  - {path: "{{ db_service_run_dir }}", owner: "{{ testbed_user }}", mode: "0700"}
__db_service_configs: >-
  {{ db_service_spec.configs
     | tsbed_files_in(db_service_config_dir, group=testbed_user, mode='0640') }}
__db_service_secrets: >-
  {{ db_service_spec.secrets | default({})
     | tsbed_files_in(db_service_config_dir, group=testbed_user, mode='0640') }}
__db_service_start:
  - path: "{{ db_service_dir }}/start"
    content: "{{ lookup('ansible.builtin.template', 'start.j2') }}"
    mode: "0750"
  - path: "{{ __db_service_manager.config }}"
    content: "{{ lookup('ansible.builtin.template', __db_service_manager.kind ~ '.j2') }}"
    mode: "0644"
__db_service_files:
  - path: "{{ __db_service_fence.rules }}"
    content: "{{ lookup('ansible.builtin.template', 'fence.nft.j2') }}"
    mode: "0644"
  - path: "{{ db_service_dir }}/service.json"
    content: "{{ __db_service_description | to_nice_json }}\n"
    mode: "0644"

# service.json: all that the benchmark needs to know, so that it needs no database's role.
__db_service_description:
  name: "{{ db_service_target.name }}"
  database: "{{ db_service_target.database }}"
  source: "{{ db_service_target.source }}"
  version: "{{ db_service_target.version }}"
  target: "{{ db_service_target }}"
  build: "{{ db_service_spec.build | default(none) or db_source_build }}"
  packages: "{{ __db_service_packages }}"
  user: "{{ testbed_user }}"
  cpus: "{{ testbed_cpus.server }}"
  folder: "{{ db_service_dir }}"
  data_dir: "{{ db_service_data_dir }}"
  log: "{{ __db_service_log }}"
  configs: "{{ __db_service_configs | map(attribute='path') }}"
  password_file: "{{ testbed_password_file }}"
  seed_inputs: >-
    {{ [__db_service_packages,
        __db_service_statements.reset + __db_service_statements.rollup.create | default([]),
        db_service_data_dir]
       + db_service_spec.seed_inputs | default([]) }}
  manager: "{{ __db_service_manager }}"
  ports: "{{ db_service_spec.ports }}"
  binds_everywhere: "{{ __db_service_confined }}"
  fence: "{{ __db_service_fence if __db_service_fenced else none }}"
  ready: "{{ db_service_spec.ready }}"
  stop_signal: "{{ db_service_spec.stop_signal }}"
  start_seconds: "{{ db_service_start_seconds | int }}"
  stop_seconds: "{{ db_service_stop_seconds | int }}"
  settings: "{{ db_service_settings }}"
  fixed_settings: "{{ db_service_spec.fixed_settings }}"
  readback: "{{ db_service_spec.readback }}"
  connection:
    driver: "{{ db_service_spec.driver }}"
    options: "{{ db_service_spec.driver_options | default({}) }}"
    host: "{{ db_service_address }}"
    port: "{{ db_service_spec.ports[0][1] }}"
    user: "{{ db_service_spec.user | default(db_service_user) }}"
    database: "{{ db_service_database }}"
    statements: "{{ __db_service_statements }}"
