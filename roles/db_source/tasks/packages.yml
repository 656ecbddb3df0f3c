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

# Only ours: a unit of a package that was there before is the host's own business.
- name: Keep the packages' own units from starting at boot
  ansible.builtin.systemd_service:
    name: "{{ item.value }}"
    enabled: false
    state: stopped
  loop: "{{ db_source_spec.units | default({}) | dict2items }}"
  when:
    - ansible_facts.tsbed_host.systemd and item.key in ansible_facts.tsbed_host.own_packages
    - not (ansible_check_mode and item.key in __db_source_installed.missing)
