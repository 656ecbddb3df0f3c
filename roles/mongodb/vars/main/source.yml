---
__mongodb_version: "{{ db_service_target.version or '8.3.7' }}"
__mongodb_conda_dir: "{{ testbed_home }}/conda"
__mongodb_prefix: "{{ __mongodb_conda_dir }}/envs/mongodb-{{ __mongodb_version }}"
# An environment cannot be made elsewhere and moved, so a file tells that it is whole.
__mongodb_complete: "{{ __mongodb_prefix }}/.tsbed"
__mongodb_clients: "{{ [mongodb_conda] if mongodb_conda else ['micromamba', 'mamba', 'conda'] }}"
__mongodb_conda_settings: >-
  {{ {'register_envs': false}
     | combine({'proxy_servers': {'http': testbed_proxy, 'https': testbed_proxy}}
               if testbed_proxy else {}) }}
__mongodb_driver_packages:
  - pymongo==4.20.3
  - dnspython==2.9.2
