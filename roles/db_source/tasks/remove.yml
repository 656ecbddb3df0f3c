---
# Not purged: that deletes a package's usual data folder, which is never ours.
- name: Remove the database packages that tsbed installed
  ansible.builtin.apt:
    name: "{{ ansible_facts.tsbed_host.own_packages }}"
    state: absent
    lock_timeout: 300
  when: ansible_facts.tsbed_host.own_packages | length > 0
