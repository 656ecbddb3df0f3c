---
- name: Refuse a folder that IoTDB would misread
  ansible.builtin.assert:
    that: testbed_state_dir is not search('[%#]')
    fail_msg: "IoTDB reads its folder as a URL. Choose a testbed_state_dir without % or #."
    quiet: true

- name: Install Java
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: ["{{ __iotdb_java_package }}"]

- name: Install IoTDB's launcher
  tsbed_files:
    files: "{{ __iotdb_programs | tsbed_files_in(__iotdb_home, mode='0644') }}"

- name: Ask Java for its version
  ansible.builtin.command:
    argv: ["{{ __iotdb_java }}", --full-version]
  register: __iotdb_runtime
  check_mode: false
  changed_when: false
  failed_when: __iotdb_runtime.rc != 0 and not ansible_check_mode

- name: Look for IoTDB's jars
  ansible.builtin.stat:
    path: "{{ __iotdb_jars }}"
  register: __iotdb_found

- name: Download them
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'download.yml' }}"
  vars:
    testbed_deed: Download IoTDB {{ __iotdb_version }} with Maven into {{ __iotdb_jars }}
  when: not __iotdb_found.stat.exists

- name: Define the service
  ansible.builtin.import_role:
    name: db_service
    tasks_from: define.yml
  vars:
    db_service_spec: "{{ __iotdb_service }}"
