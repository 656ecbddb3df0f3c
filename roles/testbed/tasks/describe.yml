---
- name: Describe the host
  tsbed_facts:
    home: "{{ testbed_home }}"
    state_dir: "{{ testbed_state_dir }}"
    storage_mount: "{{ storage_mount }}"
