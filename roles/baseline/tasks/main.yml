---
- name: Measure the disk
  ansible.builtin.include_tasks: disk.yml
  when: __baseline_disk

- name: Measure the network
  ansible.builtin.include_tasks: network.yml
  when: baseline_network | bool and inventory_hostname in [testbed_server, testbed_client]
