---
# Turns a database role's `db_service_spec` (meta/argument_specs.yml) into a service.
- name: Install nftables, to confine a server that binds every address
  ansible.builtin.include_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: [nftables]
  when: __db_service_confined

- name: Configure {{ db_service_target.name }}
  tsbed_files:
    files: >-
      {{ __db_service_folders + __db_service_configs + __db_service_files
         + (__db_service_start if __db_service_manager.config is defined else []) }}
  register: __db_service_written

- name: Write the secrets of {{ db_service_target.name }}
  tsbed_files:
    files: "{{ __db_service_secrets }}"
  no_log: true
  when: db_service_spec.secrets | default({}) | length > 0 and not ansible_check_mode

- name: Create the container
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'container.yml' }}"
  vars:
    testbed_deed: Create the container {{ __db_service_id }}, unless it is there
  when: __db_service_manager.kind == 'docker'

- name: Reload systemd # noqa: no-handler (the unit is started before handlers would run)
  ansible.builtin.systemd_service:
    daemon_reload: true
  when:
    - __db_service_manager.kind == 'systemd'
    - __db_service_written is changed and not ansible_check_mode

# Every turn starts from a copy of one freshly set-up data folder, the seed.
- name: Look at the seed
  tsbed_data:
    name: "{{ db_service_target.name }}"
    state: inspected
    state_dir: "{{ testbed_state_dir }}"
  register: __db_service_data

- name: Set the server up
  ansible.builtin.include_tasks: bootstrap.yml
  when: not __db_service_data.seeded | default(ansible_check_mode)
