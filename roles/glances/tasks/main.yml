---
- name: Install Glances
  ansible.builtin.import_role:
    name: testbed
    tasks_from: python.yml
  vars:
    testbed_python_packages: "{{ glances_packages }}"

- name: Configure Glances
  ansible.builtin.template:
    src: glances.conf.j2
    dest: "{{ testbed_home }}/glances.conf"
    mode: "0644"

- name: Install the meter for the server's own processes
  ansible.builtin.copy:
    src: meter.py
    dest: "{{ testbed_home }}/meter.py"
    mode: "0644"
