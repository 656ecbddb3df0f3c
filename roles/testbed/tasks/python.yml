---
# Installs `testbed_python_packages`, exact versions with all that they need, into `testbed_venv`.
- name: Install missing Python packages
  ansible.builtin.include_tasks: pip.yml
  when: testbed_python_packages is not subset(ansible_facts.tsbed_host.python_packages)
