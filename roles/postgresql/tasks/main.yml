---
- name: Install PostgreSQL
  ansible.builtin.import_role:
    name: debian_root
  vars:
    debian_root_packages: "{{ ['postgresql-' ~ postgresql_major] + postgresql_flavour.packages }}"

- name: Define the service
  ansible.builtin.import_role:
    name: db_service
    tasks_from: define.yml
  vars:
    db_service_spec: "{{ __postgresql_service }}"
