---
- name: Refuse an unknown layout
  ansible.builtin.assert:
    that: db_service_schema.layout in __mongodb_indexes
    fail_msg: >-
      {{ db_service_target.name }}: unknown layout '{{ db_service_schema.layout }}' in its schema.
      Choose from: {{ __mongodb_indexes | join(', ') }}.
    quiet: true

- name: Look for MongoDB {{ __mongodb_version }}
  ansible.builtin.stat:
    path: "{{ __mongodb_complete }}"
    get_checksum: false
    get_mime: false
    get_attributes: false
  register: __mongodb_installed

- name: Install MongoDB
  ansible.builtin.include_tasks: install.yml
  when: not __mongodb_installed.stat.exists

- name: Define the service
  ansible.builtin.import_role:
    name: db_service
    tasks_from: define.yml
  vars:
    db_service_spec: "{{ __mongodb_service }}"
