---
- name: Install the driver that the next tasks use
  ansible.builtin.import_role:
    name: testbed
    tasks_from: python.yml
  vars:
    testbed_python_packages: "{{ __postgresql_driver_packages }}"

- name: Create the accounts
  vars:
    ansible_python_interpreter: "{{ testbed_venv }}/bin/python"
  module_defaults:
    group/community.postgresql.all:
      login_unix_socket: "{{ db_service_run_dir }}"
      login_port: "{{ __postgresql_port }}"
      login_user: postgres
  block:
    - name: Create the user of {{ db_service_target.name }}
      community.postgresql.postgresql_user:
        name: "{{ db_service_user }}"
        password: "{{ db_service_password }}"
        # Before 15 nobody else may run CHECKPOINT.
        role_attr_flags: "{{ 'SUPERUSER' if postgresql_major < 15 else '' }}"
      no_log: true

    - name: Let it settle the table and read the settings
      community.postgresql.postgresql_membership:
        groups: [pg_checkpoint, pg_read_all_settings, pg_read_all_stats]
        target_roles: ["{{ db_service_user }}"]
      when: postgresql_major >= 15

    - name: Create the database of {{ db_service_target.name }}
      community.postgresql.postgresql_db:
        name: "{{ db_service_database }}"
        owner: "{{ db_service_user }}"

    - name: Create its extensions
      community.postgresql.postgresql_ext:
        name: "{{ item }}"
        login_db: "{{ db_service_database }}"
      loop: "{{ postgresql_flavour.extensions }}"
