---
# Installs `testbed_packages`, and leaves their versions in `__testbed_installed.versions`.
# A mirror is asked only when one is missing.
- name: Look for packages
  tsbed_packages:
    names: "{{ testbed_packages }}"
  register: __testbed_installed

- name: Install what is missing
  when: __testbed_installed.missing | length > 0
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'apt.yml' }}"
  vars:
    testbed_deed: Install with apt {{ __testbed_installed.missing | join(', ') }}
