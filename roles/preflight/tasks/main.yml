---
- name: Check what was asked for
  ansible.builtin.import_tasks: plan.yml
- name: Check the hosts and the disks
  ansible.builtin.import_tasks: hosts.yml
- name: Take the hosts
  ansible.builtin.import_tasks: lease.yml
- name: Check the ports, and the path to them
  ansible.builtin.import_tasks: network.yml
