---
- name: Install ClickHouse's engine as a library
  ansible.builtin.import_tasks: library.yml
  when: __clickhouse_is_library

- name: Install the time zones, which Debian's package needs and does not ask for
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: [tzdata]
  when: db_service_target.repository == 'distribution'

- name: Install ClickHouse's server
  ansible.builtin.import_role:
    name: db_source
  vars:
    db_source_spec: "{{ __clickhouse_source }}"
  when: not __clickhouse_is_library

- name: Define the service
  ansible.builtin.import_role:
    name: db_service
    tasks_from: define.yml
  vars:
    db_service_spec: "{{ __clickhouse_service }}"
