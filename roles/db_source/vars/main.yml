---
# For db_service and the database's role.
db_source_build: "{{ __db_source_builds[db_service_target.source] }}"
db_source_packages: "{{ __db_source_versions[db_service_target.source] }}"
# The start of a command line that runs one of the programs as our user, with the target's folders.
db_source_run: "{{ __db_source_runners[db_service_target.source] }}"
db_source_volumes:
  - "{{ __db_source_passwd }}:/etc/passwd:ro"
  - "{{ db_service_config_dir }}:{{ db_service_config_dir }}:ro"
  - "{{ db_service_run_dir }}:{{ db_service_run_dir }}"
  - "{{ db_service_data_dir }}:{{ db_service_data_dir }}"
db_source_image_id: "{{ __db_source_image.image.Id | default('') }}"

__db_source_builds:
  portable: Debian {{ debian_root_suite }}'s package
  packages: >-
    {{ "The vendor's package" if db_service_target.repository == 'vendor'
       else ansible_facts.tsbed_host.system ~ "'s package" }}
  docker: The image {{ db_service_target.image }}
__db_source_versions:
  portable: "{{ __debian_root_installed.versions }}"
  packages: "{{ __db_source_installed.versions }}"
  docker: >-
    {{ {db_service_target.image:
        __db_source_image.image.RepoDigests[0] | default(db_source_image_id)} }}
__db_source_runners:
  portable: >-
    {{ debian_root_enter
       + [testbed_owner, db_service_config_dir, db_service_run_dir, db_service_data_dir, '--'] }}
  packages: "{{ testbed_unprivileged }}"
  docker: >-
    {{ ['docker', 'run', '--rm', '--network=none', '--entrypoint=', '--user=' ~ testbed_owner]
       + ['--volume'] | product(db_source_volumes) | flatten + [db_source_image_id] }}

__db_source_passwd: "{{ db_service_dir }}/passwd"
# Debian 13 has the client in a package of its own.
__db_source_engine: >-
  {{ ['docker.io'] + (['docker-cli'] if ansible_facts.tsbed_host.distribution.id == 'debian'
                      and ansible_facts.tsbed_host.distribution.version != '12' else []) }}

__db_source_repositories: >-
  {{ db_source_spec.repositories if db_service_target.repository == 'vendor' else [] }}
__db_source_stem: /etc/apt/tsbed-vendor-
__db_source_list: /etc/apt/sources.list.d/tsbed-vendor-
__db_source_numbers: "{{ range(__db_source_repositories | length) | list }}"
__db_source_transient: >-
  {{ ([__db_source_list] | product(__db_source_numbers, ['.sources']) | map('join') | list)
     + ([__db_source_stem] | product(__db_source_numbers, ['.asc']) | map('join') | list)
     + db_source_spec.before | default({}) | list }}
__db_source_before: "{{ db_source_spec.before | default({}) | tsbed_files_in('', mode='0644') }}"
__db_source_notes: >-
  {{ dict(__db_source_installed.missing | product(['']))
     | tsbed_files_in(testbed_state_dir ~ '/packages', mode='0644') }}
