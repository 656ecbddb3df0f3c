---
# The one statement that a server without users takes. Each point creates the database anew.
- name: Create InfluxDB's user
  ansible.builtin.uri:
    url: "{{ __influxdb_url }}/query"
    method: POST
    body_format: form-urlencoded
    body:
      q: >-
        CREATE USER {{ db_service_user }} WITH PASSWORD '{{ db_service_password }}'
        WITH ALL PRIVILEGES
    use_proxy: false
    use_netrc: false
  changed_when: true
  no_log: true
