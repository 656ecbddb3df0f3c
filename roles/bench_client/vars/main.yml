---
__bench_client_sources: "{{ role_path }}/../../tools/tsbench"
__bench_client_dir: "{{ testbed_home }}/tsbench"
# Named after the sources, so that changed ones are built again and unchanged ones are not.
__bench_client_build: build-{{ __bench_client_sources | tsbed_source_digest }}
__bench_client_name: tsbench-{{ __preflight_plan.client_drivers | join('-') }}
__bench_client_program: >-
  {{ [__bench_client_dir, __bench_client_build, __bench_client_name] | path_join }}
__bench_client_recordings: "{{ testbed_state_dir }}/recordings"
__bench_client_pin: >-
  {{ ['taskset', '--cpu-list', testbed_cpus.client | join(',')] if testbed_cpus.client else [] }}

__bench_client_description:
  command: >-
    {{ __bench_client_pin + [__bench_client_program, '--recordings', __bench_client_recordings] }}
  drivers: "{{ __preflight_plan.client_drivers }}"
  password_file: "{{ testbed_password_file }}"
  packages: "{{ __testbed_installed.versions }}"
  cpus: "{{ testbed_cpus.client }}"
