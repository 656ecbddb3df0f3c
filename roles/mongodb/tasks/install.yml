---
- name: Look for a conda client
  ansible.builtin.command:
    argv: "{{ ['which'] + __mongodb_clients }}"
  register: __mongodb_found
  changed_when: false
  failed_when: false
  check_mode: false

- name: Refuse a server without one
  ansible.builtin.assert:
    that: __mongodb_found.stdout_lines | length > 0
    fail_msg: >-
      MongoDB comes from conda-forge, and root finds no {{ __mongodb_clients | join(' or ') }} on
      {{ inventory_hostname }}. Install micromamba there, or set mongodb_conda to the full path of
      a micromamba, mamba or conda, or leave mongodb out of `db`.
    quiet: true

- name: Create MongoDB's environment
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'conda.yml' }}"
  vars:
    testbed_deed: >-
      Install mongodb {{ __mongodb_version }} from conda-forge into {{ __mongodb_prefix }}
