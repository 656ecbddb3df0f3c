---
- name: Install InfluxDB
  ansible.builtin.import_role:
    name: debian_root
  vars:
    debian_root_packages: [influxdb]

- name: Define the service
  ansible.builtin.import_role:
    name: db_service
    tasks_from: define.yml
  vars:
    db_service_spec: "{{ __influxdb_service }}"
