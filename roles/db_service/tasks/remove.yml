---
- name: Stop and remove every server, with its data
  tsbed_remove:
    what: servers
    home: "{{ testbed_home }}"
    state_dir: "{{ testbed_state_dir }}"
    storage_mount: "{{ storage_mount }}"
