---
- name: Configure supervisord for {{ db_service_target.name }}
  ansible.builtin.template:
    src: supervisord.conf.j2
    dest: "{{ db_service_dir }}/supervisord.conf"
    mode: "0640"
