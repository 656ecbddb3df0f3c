---
# Installs `testbed_python_packages`, exact versions with all that they need, into `testbed_venv`.
- name: Install missing Python packages
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'pip.yml' }}"
  vars:
    testbed_deed: Install into {{ testbed_venv }} {{ testbed_python_packages | join(', ') }}
  when: testbed_python_packages is not subset(ansible_facts.tsbed_host.python_packages)
