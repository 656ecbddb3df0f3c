---
# A folder that is already there keeps its owner and mode.
- name: Create the data folder
  ansible.builtin.file:
    path: "{{ storage_mount }}"
    state: directory
    mode: "0755"
  when: not ansible_facts.tsbed_host.storage.exists
