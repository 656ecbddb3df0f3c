---
- name: Generate the password, once
  ansible.builtin.copy:
    content: >-
      {{ lookup('ansible.builtin.password', '/dev/null', length=32, chars='ascii_letters') }}
    dest: "{{ testbed_password_file }}"
    force: false
    group: "{{ testbed_user }}"
    mode: "0440"
  no_log: true

- name: Read the password
  ansible.builtin.slurp:
    src: "{{ testbed_password_file }}"
  register: __db_service_password
  no_log: true
  when: not ansible_check_mode

- name: Install nftables, to admit only the client
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: [nftables]
  when: __db_service_fenced

- name: Install supervisord, on a host without systemd
  ansible.builtin.import_role:
    name: testbed
    tasks_from: python.yml
  vars:
    testbed_python_packages: ["{{ db_service_supervisor }}"]
  when: not ansible_facts.tsbed_host.systemd
