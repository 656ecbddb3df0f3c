---
# The server itself is the entry point, so that no script of the image sets it up or retunes it.
- name: Create the container of {{ db_service_target.name }}
  community.docker.docker_container:
    name: "{{ __db_service_manager.container }}"
    state: present
    image: "{{ db_source_image_id }}"
    entrypoint: "{{ db_service_spec.command }}"
    command: []
    env: {TZ: UTC, NO_TS_TUNE: "true"}
    user: "{{ testbed_owner }}"
    network_mode: host
    volumes: "{{ db_source_volumes }}"
    cpuset_cpus: "{{ testbed_cpus.server | join(',') }}"
    shm_size: "{{ ansible_facts.tsbed_host.memory_mb // 2 }}M"
    cap_drop: [ALL]
    security_opts: [no-new-privileges]
    log_driver: none
    restart_policy: "no"
    healthcheck: {test: [NONE]}
    keep_volumes: false
    comparisons: {volumes: strict}
