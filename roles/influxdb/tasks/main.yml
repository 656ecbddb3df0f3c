---
- name: Install InfluxDB
  ansible.builtin.import_role:
    name: db_source
  vars:
    db_source_spec: "{{ __influxdb_source }}"

- name: Define the service
  ansible.builtin.import_role:
    name: db_service
    tasks_from: define.yml
  vars:
    db_service_spec: "{{ __influxdb_2_service if __influxdb_is_2 else __influxdb_1_service }}"
