---
- name: Refuse an unknown layout
  ansible.builtin.assert:
    that: db_service_schema.layout in __mariadb_tables
    fail_msg: >-
      {{ db_service_target.name }}: unknown layout '{{ db_service_schema.layout }}' in its schema.
      Choose from: {{ __mariadb_tables | join(', ') }}.
    quiet: true

- name: Install MariaDB
  ansible.builtin.import_role:
    name: db_source
  vars:
    db_source_spec:
      # Without the packages that would set a server up in the root.
      portable: [mariadb-server-core, mariadb-client-core]
      packages: {}
      repositories: []

- name: Define the service
  ansible.builtin.import_role:
    name: db_service
    tasks_from: define.yml
  vars:
    db_service_spec: "{{ __mariadb_service }}"
