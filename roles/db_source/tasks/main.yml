---
- name: Get the binaries of {{ db_service_target.name }}
  ansible.builtin.include_tasks: "{{ db_service_target.source }}.yml"
