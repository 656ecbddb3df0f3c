---
__postgresql_usual_major: 17
postgresql_major: >-
  {{ __postgresql_usual_major if db_service_target.source == 'portable'
     else postgresql_flavour.version | split('.') | first | int if postgresql_flavour.version
     else postgresql_distribution_majors.get(ansible_facts.tsbed_host.distribution.codename,
                                             __postgresql_usual_major)
          if db_service_target.repository == 'distribution'
     else __postgresql_usual_major }}
# An image has its programs on the PATH.
__postgresql_bin: >-
  {{ '' if db_service_target.source == 'docker'
     else '/usr/lib/postgresql/' ~ postgresql_major ~ '/bin/' }}

__postgresql_packages: >-
  {{ {'postgresql-' ~ postgresql_major: postgresql_flavour.version}
     | combine(postgresql_flavour.packages) }}
__postgresql_source:
  portable: "{{ __postgresql_packages | list }}"
  packages: "{{ __postgresql_packages | combine({'postgresql-common': none}) }}"
  units: {postgresql-common: postgresql.service}
  before:
    /etc/postgresql-common/createcluster.d/tsbed.conf: "create_main_cluster = false\n"
  repositories: "{{ [postgresql_vendor_repository] + postgresql_flavour.repositories }}"
