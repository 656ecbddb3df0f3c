---
- name: Give the host a conda client
  hosts: servers
  gather_facts: false
  tags: [always]
  tasks:
    - name: Copy this machine's micromamba, which must be on its PATH
      ansible.builtin.copy:
        src: >-
          {{ lookup('ansible.builtin.first_found', 'micromamba',
                    paths=lookup('ansible.builtin.env', 'PATH') | split(':')) }}
        dest: /usr/local/bin/micromamba
        mode: "0755"
