---
- name: Create ClickHouse's database
  ansible.builtin.uri:
    url: "{{ __clickhouse_url }}"
    method: POST
    body: CREATE DATABASE {{ db_service_database }}
    url_username: "{{ db_service_user }}"
    url_password: "{{ db_service_password }}"
    force_basic_auth: true
    use_proxy: false
    use_netrc: false
  changed_when: true
  no_log: true
