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

- name: Create the testbed's folders
  tsbed_files:
    files:
      - {path: "{{ testbed_home }}", mode: "0755"}
      - {path: "{{ testbed_state_dir }}", mode: "0755"}
