---
__influxdb_url: http://{{ db_service_url_host }}:{{ influxdb_port }}
__influxdb_is_2: >-
  {{ db_service_target.source != 'portable' and (db_service_target.version or '') is match('2') }}
__influxdb_package: "{{ 'influxdb2' if __influxdb_is_2 else 'influxdb' }}"

__influxdb_source:
  portable: [influxdb]
  packages: "{{ {__influxdb_package: db_service_target.version} }}"
  units: "{{ {__influxdb_package: 'influxdb.service'} }}"
  repositories: ["{{ influxdb_vendor_repository }}"]
