---
- name: Install the compiler and the drivers' libraries
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: >-
      {{ ['gcc', 'libc6-dev', 'make', 'pkg-config', 'libjansson-dev']
         + __preflight_plan.client_packages }}

- name: Look for a build of these sources
  ansible.builtin.stat:
    path: "{{ __bench_client_program }}"
    get_checksum: false
    get_mime: false
    get_attributes: false
  register: __bench_client_built

- name: Build tsbench
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'build.yml' }}"
  vars:
    testbed_deed: Compile tsbench in {{ __bench_client_dir }}
  when: not __bench_client_built.stat.exists

- name: Send the recordings that the workloads replay
  ansible.builtin.include_tasks: recordings.yml
  when: __preflight_plan.recordings | length > 0 and not ansible_check_mode

- name: Give the client the password
  tsbed_password:
    path: "{{ testbed_password_file }}"
    group: "{{ testbed_user }}"
    given: "{{ hostvars[testbed_server].__db_service_password.content }}"
  no_log: true
  when: inventory_hostname != testbed_server and not ansible_check_mode

- name: Describe the client
  tsbed_files:
    files:
      - path: "{{ testbed_state_dir }}/client.json"
        content: "{{ __bench_client_description | to_nice_json }}\n"
        mode: "0644"
