---
- name: Write the unit of {{ db_service_target.name }}
  ansible.builtin.template:
    src: unit.service.j2
    dest: /etc/systemd/system/{{ __db_service_unit }}
    mode: "0644"
  register: __db_service_unit_file

- name: Reload systemd # noqa: no-handler (the unit is started before handlers would run)
  ansible.builtin.systemd_service:
    daemon_reload: true
  when: __db_service_unit_file is changed
