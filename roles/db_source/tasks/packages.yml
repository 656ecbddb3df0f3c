---
- name: Look for the server's packages
  ansible.builtin.import_tasks: look.yml

- name: Install them
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'apt.yml' }}"
  vars:
    testbed_deed: >-
      Install with apt, from the {{ db_service_target.repository }}'s repository,
      {{ __db_source_installed.missing | join(', ') }}
  when: __db_source_installed.missing | length > 0
