---
- name: Install PostgreSQL
  ansible.builtin.import_role:
    name: db_source
  vars:
    db_source_spec: "{{ __postgresql_source }}"

- name: Define the service
  ansible.builtin.import_role:
    name: db_service
    tasks_from: define.yml
  vars:
    db_service_spec: "{{ __postgresql_service }}"
