---
# Not purged, which deletes a package's usual data folder: that is never ours. And not with apt,
# which would take along whatever has come to need the package since.
- name: Remove the database packages that tsbed installed
  ansible.builtin.command:
    argv: "{{ ['dpkg', '--remove'] + ansible_facts.tsbed_host.own_packages }}"
  register: __db_source_removed
  changed_when: "'Removing' in __db_source_removed.stdout"
  failed_when: >-
    __db_source_removed.rc != 0 and 'dependency problems' not in __db_source_removed.stderr
  environment: {LC_ALL: C.UTF-8, DEBIAN_FRONTEND: noninteractive}
  when: ansible_facts.tsbed_host.own_packages | length > 0
