---
# Takes `storage_state`: stopped or erased.
- name: Take the disks down
  tsbed_disks:
    layout: "{{ __storage_layout }}"
    state: "{{ storage_state }}"
  register: __storage_disks
  when: __storage_layout.mode != 'directory'
  tags: [itemised]

- name: Take the file system out of fstab
  ansible.posix.mount:
    path: "{{ __storage_layout.mount }}"
    state: absent_from_fstab
  when: __storage_disks.ours | default(false)
