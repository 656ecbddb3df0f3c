---
# Each point creates the bucket anew, and maps it to a database for InfluxQL.
- name: Create InfluxDB's user, organisation, bucket and token
  ansible.builtin.uri:
    url: "{{ __influxdb_url }}/api/v2/setup"
    method: POST
    body_format: json
    body:
      username: "{{ db_service_user }}"
      password: "{{ db_service_password }}"
      token: "{{ db_service_password }}"
      org: "{{ db_service_user }}"
      bucket: "{{ db_service_database }}"
    status_code: 201
    use_proxy: false
    use_netrc: false
  changed_when: true
  no_log: true
