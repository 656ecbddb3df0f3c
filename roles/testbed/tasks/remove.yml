---
- name: Remove the software and the state
  tsbed_remove:
    what: folders
    home: "{{ testbed_home }}"
    state_dir: "{{ testbed_state_dir }}"
    storage_mount: "{{ storage_mount }}"

- name: Remove the unprivileged user
  ansible.builtin.user:
    name: "{{ testbed_user }}"
    state: absent
  # An inventory may have named a user of the host's own.
  when: testbed_user in ansible_facts.tsbed_host.own_users
