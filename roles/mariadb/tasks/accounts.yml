---
# The administrator has no password: only the server's own user can be it, on this host.
- name: Create MariaDB's database and user
  ansible.builtin.command:
    argv: >-
      {{ db_source_run + ['mariadb', '--no-defaults', '--skip-ssl']
         + ['--user=' ~ testbed_user, '--socket=' ~ __mariadb_socket] }}
    # RELOAD is for the flush that settles the table.
    stdin: |
      CREATE DATABASE {{ db_service_database }};
      CREATE USER {{ db_service_user }} IDENTIFIED BY '{{ db_service_password }}';
      GRANT ALL ON {{ db_service_database }}.* TO {{ db_service_user }};
      GRANT RELOAD ON *.* TO {{ db_service_user }};
  changed_when: true
  no_log: true
