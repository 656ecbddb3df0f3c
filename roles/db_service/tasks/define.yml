---
# Turns a database role's `db_service_spec` (meta/argument_specs.yml) into a service.
- name: Configure {{ db_service_target.name }}
  tsbed_files:
    files: "{{ __db_service_folders + __db_service_configs + __db_service_files }}"
  register: __db_service_written

- name: Reload systemd # noqa: no-handler (the unit is started before handlers would run)
  ansible.builtin.systemd_service:
    daemon_reload: true
  when: __db_service_manager.kind == 'systemd' and __db_service_written is changed

# Every turn starts from a copy of one freshly set-up data folder, the seed.
- name: Look at the seed
  tsbed_data:
    name: "{{ db_service_target.name }}"
    state: inspected
    state_dir: "{{ testbed_state_dir }}"
  register: __db_service_data

- name: Set the server up
  ansible.builtin.include_tasks: bootstrap.yml
  when: not __db_service_data.seeded
