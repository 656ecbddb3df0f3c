---
- name: Read the versions of the server's packages
  tsbed_packages:
    names: "{{ db_source_spec.packages | list }}"
    versions: "{{ db_source_spec.packages }}"
    ours: "{{ ansible_facts.tsbed_host.own_packages }}"
  register: __db_source_installed
