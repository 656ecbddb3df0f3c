---
# A scenario picks its part with tags.
- name: Provision
  ansible.builtin.import_playbook: ../../playbooks/provision.yml
