---
# Results are never touched. Disks keep their arrays and file system, unless
# -e teardown_erase_disks=true.
- name: Remove the testbed
  hosts: servers:clients
  become: true
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Describe the host
      ansible.builtin.import_role:
        name: testbed
        tasks_from: describe.yml
    - name: Refuse a host that a run is using
      ansible.builtin.import_role:
        name: preflight
        tasks_from: lease.yml
    - name: Remove the servers
      ansible.builtin.import_role:
        name: db_service
        tasks_from: remove.yml
    - name: Remove their packages
      ansible.builtin.import_role:
        name: db_source
        tasks_from: remove.yml
    - name: Put the kernel's settings back
      ansible.builtin.import_role:
        name: host_tuning
        tasks_from: remove.yml
    - name: Release the disks
      ansible.builtin.import_role:
        name: storage
        tasks_from: remove.yml
      vars:
        storage_state: >-
          {{ 'erased' if teardown_erase_disks | default(false) | bool else 'stopped' }}
      when: inventory_hostname in testbed_servers
    - name: Remove the files and the user
      ansible.builtin.import_role:
        name: testbed
        tasks_from: remove.yml
    - name: Give the lease back
      ansible.builtin.import_role:
        name: preflight
        tasks_from: release.yml
    - name: Remove the lease, and the code that ran from /run
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: [/run/tsbed, /run/tsbed.lease]
      changed_when: false
