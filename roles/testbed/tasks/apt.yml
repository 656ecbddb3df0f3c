---
# Not the apt module's update, which gives up when any one repository of the host is out of reach.
- name: Update the package lists # noqa: command-instead-of-module
  ansible.builtin.command: apt-get update
  environment: "{{ testbed_download_environment }}"
  changed_when: true
  failed_when: false

- name: Install {{ __testbed_installed.missing | join(', ') }}
  ansible.builtin.apt:
    name: "{{ __testbed_installed.missing }}"
    install_recommends: false
    lock_timeout: 300
  environment: "{{ testbed_download_environment }}"
  tags: [slow]

- name: Read the installed versions
  tsbed_packages:
    names: "{{ testbed_packages }}"
  register: __testbed_installed
