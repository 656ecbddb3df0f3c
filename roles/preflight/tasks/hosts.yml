---
- name: Install Python, on a host without it
  tsbed_python:
    apt_config: "{{ testbed_apt_config }}"

- name: Describe the host
  ansible.builtin.import_role:
    name: testbed
    tasks_from: describe.yml

- name: Refuse disks that are in use
  tsbed_disks:
    layout: "{{ __preflight_plan.storage }}"
  check_mode: true
  changed_when: false
  register: __preflight_disks
  when: __preflight_is_server and __preflight_plan.storage.mode != 'directory'

- name: Refuse a system, a memory or a disk that does not fit
  tsbed_check:
    what: host
    variables: "{{ testbed_variables }}"
    server: "{{ __preflight_is_server }}"
    shards: "{{ testbed_servers | length }}"
    capacity_bytes: "{{ __preflight_disks.capacity_bytes | default(0) }}"
  register: __preflight_host

- name: Refuse clocks that are far apart, and a host that is listed twice
  tsbed_check:
    what: hosts
    servers: "{{ testbed_servers }}"
    clients: "{{ testbed_clients }}"
    offsets_us: >-
      {{ dict(ansible_play_hosts | zip(ansible_play_hosts
              | map('extract', hostvars, ['__preflight_host', 'clock_offset_us']))) }}
    most_seconds: "{{ preflight_clock_offset_seconds }}"
  when: inventory_hostname == testbed_server and testbed_hosts | length > 1
