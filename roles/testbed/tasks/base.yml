---
- name: Install the system's packages
  ansible.builtin.import_tasks: packages.yml
  vars:
    testbed_packages: [python3-venv, python3-packaging, util-linux, mount, passwd, ca-certificates]

- name: Create the unprivileged user {{ testbed_user }}
  ansible.builtin.user:
    name: "{{ testbed_user }}"
    comment: tsbed servers and clients
    system: true
    home: /nonexistent
    create_home: false
    shell: /usr/sbin/nologin
  register: __testbed_account
  when: testbed_user not in ansible_facts.tsbed_host.own_users

- name: Create the testbed's folders
  tsbed_files:
    files:
      - {path: "{{ testbed_home }}", mode: "0755"}
      - {path: "{{ testbed_state_dir }}", mode: "0755"}
