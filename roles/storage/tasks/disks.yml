---
- name: Install the disk tools
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: "{{ ['xfsprogs'] + (['mdadm'] if __storage_layout.raid else []) }}"

- name: Prepare the disks, once the guard has seen all of them
  tsbed_disks:
    layout: "{{ __storage_layout }}"
  register: __storage_disks
  tags: [itemised]

- name: Mount the file system, now and at boot
  ansible.posix.mount:
    path: "{{ __storage_layout.mount }}"
    src: UUID={{ __storage_disks.uuid or 'not-made-yet' }}
    fstype: xfs
    opts: "{{ storage_mount_options }}"
    state: mounted
  register: __storage_mounted

- name: Wait for the array's first sync
  tsbed_first_sync:
    path: "{{ __storage_layout.mount }}"
  when: __storage_layout.raid is not none

- name: Describe the host with its new disk # noqa: no-handler (the next role needs the facts)
  ansible.builtin.import_role:
    name: testbed
    tasks_from: describe.yml
  when: __storage_mounted is changed
