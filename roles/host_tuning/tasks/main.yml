---
- name: Tune the kernel, until the next boot
  tsbed_kernel:
    settings: "{{ __host_tuning_settings }}"
    state_dir: "{{ testbed_state_dir }}"
    storage_mount: "{{ storage_mount }}"
  when: host_tuning_enabled | bool
  tags: [itemised]

- name: Undo the tuning of an earlier run
  ansible.builtin.import_tasks: remove.yml
  when: not host_tuning_enabled | bool
