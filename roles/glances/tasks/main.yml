---
- name: Install Glances
  ansible.builtin.import_role:
    name: testbed
    tasks_from: python.yml
  vars:
    testbed_python_packages: "{{ glances_packages }}"

- name: Configure Glances, and install the meter for the server's own processes
  tsbed_files:
    files:
      - path: "{{ testbed_home }}/glances.conf"
        content: "{{ lookup('ansible.builtin.template', 'glances.conf.j2') }}"
        mode: "0644"
      - path: "{{ testbed_home }}/meter.py"
        content: "{{ lookup('ansible.builtin.file', 'meter.py', rstrip=false) }}"
        mode: "0644"
