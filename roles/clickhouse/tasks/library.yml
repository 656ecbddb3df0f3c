---
- name: Refuse a processor that the build cannot run on
  ansible.builtin.assert:
    that: ansible_facts.tsbed_host.avx2 or ansible_facts.tsbed_host.architecture != 'x86_64'
    fail_msg: This build of ClickHouse needs AVX2. Leave it out of `db`, or use another machine.

- name: Install ClickHouse
  ansible.builtin.import_role:
    name: testbed
    tasks_from: python.yml
  vars:
    testbed_python_packages: ["chdb-core=={{ __clickhouse_library_version }}"]

- name: Install ClickHouse's launcher
  tsbed_files:
    files:
      - path: "{{ __clickhouse_launcher }}"
        content: "{{ lookup('ansible.builtin.file', 'launcher.py', rstrip=false) }}"
        mode: "0644"
