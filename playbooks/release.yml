---
- name: Release the hosts
  hosts: servers:clients
  become: true
  gather_facts: false
  tags: [always, self_reporting]
  tasks:
    - name: Give the lease back
      ansible.builtin.import_role:
        name: preflight
        tasks_from: release.yml
