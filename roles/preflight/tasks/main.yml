---
- name: Validate what was asked for
  tsbed_plan:
    variables: "{{ testbed_variables }}"
  register: __preflight_plan

- name: Refuse an inventory without exactly one server and one client
  ansible.builtin.assert:
    that: testbed_servers | length == 1 and testbed_clients | length == 1
    fail_msg: The groups `servers` and `clients` need one host each; it may be the same one.

- name: Refuse a kind of storage that tsbed cannot set up
  ansible.builtin.assert:
    that: storage_mode == 'directory' and storage_mount is abs
    fail_msg: >-
      storage_mode must be `directory`, and storage_mount an absolute path. To use a disk or an
      array, mount it yourself and set storage_mount to a folder on it.

- name: Describe the host
  tsbed_facts:
    home: "{{ testbed_home }}"
    state_dir: "{{ testbed_state_dir }}"
    storage_mount: "{{ storage_mount }}"

- name: Refuse a disk that is too small
  tsbed_plan:
    variables: "{{ testbed_variables }}"
    servers: "{{ {inventory_hostname: ansible_facts.tsbed_host} }}"
  when: inventory_hostname in testbed_servers

- name: Take the host, and stop what an interrupted run left on it
  tsbed_lease:
    state: held
    state_dir: "{{ testbed_state_dir }}"
    run_id: "{{ run_id }}"
    take_over: "{{ testbed_take_over }}"
