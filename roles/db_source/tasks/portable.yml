---
- name: Install into the Debian root
  ansible.builtin.include_role:
    name: debian_root
    public: true
  vars:
    debian_root_packages: "{{ db_source_spec.portable }}"
