---
__clickhouse_is_library: "{{ db_service_target.source == 'portable' }}"
# files/launcher.py uses a private call of exactly this version.
__clickhouse_library_version: 26.11.1
__clickhouse_launcher: "{{ testbed_home }}/launchers/clickhouse.py"

__clickhouse_packages:
  vendor: [clickhouse-server, clickhouse-client, clickhouse-common-static]
  distribution: [clickhouse-server, clickhouse-common]
__clickhouse_source:
  packages: >-
    {{ dict(__clickhouse_packages.get(db_service_target.repository, [])
            | product([db_service_target.version])) }}
  units: {clickhouse-server: clickhouse-server.service}
  repositories: ["{{ clickhouse_vendor_repository }}"]

__clickhouse_xml_root: "{{ 'clickhouse' if __clickhouse_release >= 2110 else 'yandex' }}"
# DateTime64 came with 20.1. Before it, time is an Int64 of microseconds.
__clickhouse_integer_time: "{{ __clickhouse_release < 2001 }}"

# Year and month, as one number: 22.1 is 2201.
__clickhouse_release: >-
  {{ '%s%02d' | format(__clickhouse_version[0], __clickhouse_version[1] | default(1) | int) | int }}
__clickhouse_version: >-
  {{ (__clickhouse_library_version if __clickhouse_is_library
      else db_source_packages.get('clickhouse-server') or db_service_target.version or '18.16')
     | split('.') }}
