---
- name: Generate the password, once
  tsbed_password:
    path: "{{ testbed_password_file }}"
    group: "{{ testbed_user }}"
  register: __db_service_password
  no_log: true
  when: inventory_hostname == testbed_server and not ansible_check_mode

- name: Give the other servers the password
  tsbed_password:
    path: "{{ testbed_password_file }}"
    group: "{{ testbed_user }}"
    given: "{{ hostvars[testbed_server].__db_service_password.content }}"
  no_log: true
  when: inventory_hostname != testbed_server and not ansible_check_mode

- name: Install nftables, to admit only the client
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: [nftables]
  when: __db_service_screened

- name: Install supervisord, on a host without systemd
  ansible.builtin.import_role:
    name: testbed
    tasks_from: python.yml
  vars:
    testbed_python_packages: ["{{ db_service_supervisor }}"]
  when: not ansible_facts.tsbed_host.systemd
