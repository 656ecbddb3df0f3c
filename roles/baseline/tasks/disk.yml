---
- name: Install fio
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: [fio]

- name: Measure past the page cache
  block:
    - name: Run fio
      ansible.builtin.command:
        argv: [fio, --output-format=json, "-"]
        stdin: "{{ lookup('ansible.builtin.template', 'jobs.fio.j2') }}"
      changed_when: false
      register: __baseline_fio
      tags: [slow]
  always:
    - name: Remove fio's file
      ansible.builtin.file:
        path: "{{ __baseline_file }}"
        state: absent
      changed_when: false
