---
- name: Make the folder for recordings
  ansible.builtin.file:
    path: "{{ __bench_client_recordings }}"
    state: directory
    group: "{{ testbed_user }}"
    mode: "0750"

- name: Find those of earlier runs
  ansible.builtin.find:
    paths: "{{ __bench_client_recordings }}"
    excludes: "{{ __preflight_plan.recordings | map('basename') }}"
  register: __bench_client_stale

- name: Remove them
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ __bench_client_stale.files | map(attribute='path') }}"

# A recording is named after its content, so one that is there is the right one.
- name: Copy each recording
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: "{{ __bench_client_recordings }}/{{ item | basename }}"
    force: false
    group: "{{ testbed_user }}"
    mode: "0440"
  loop: "{{ __preflight_plan.recordings }}"
