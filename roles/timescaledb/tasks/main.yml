---
- name: Provision PostgreSQL with the extension
  ansible.builtin.include_role:
    name: postgresql
  vars:
    postgresql_flavour: "{{ __timescaledb_flavour }}"
