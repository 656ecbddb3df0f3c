---
- name: "{{ testbed_deed }}"
  ansible.builtin.assert:
    that: ansible_check_mode
    quiet: true
  changed_when: true
