---
# A folder that is already there keeps its owner and mode.
- name: Create the data folder
  ansible.builtin.file:
    path: "{{ storage_mount }}"
    state: directory
    mode: "0755"
  when: __storage_layout.mode == 'directory' and not ansible_facts.tsbed_host.storage.exists

- name: Set the disks up
  ansible.builtin.include_tasks: disks.yml
  when: __storage_layout.mode != 'directory'
