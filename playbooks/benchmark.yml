---
- name: Check what is provisioned
  hosts: servers:clients
  become: true
  gather_facts: false
  any_errors_fatal: true
  roles:
    - role: preflight

# One host leads and delegates, so that a failure on any host takes the same path.
- name: Benchmark
  hosts: clients[0]
  become: true
  gather_facts: false
  tags: [self_reporting]
  roles:
    - role: experiment

- name: Release the hosts
  ansible.builtin.import_playbook: release.yml
