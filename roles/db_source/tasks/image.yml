---
- name: Pull {{ db_service_target.image }}
  community.docker.docker_image_pull:
    name: "{{ db_service_target.image }}"
    pull: not_present
  register: __db_source_image
  tags: [slow]

# A server may look its own user up.
- name: Name our user for the container
  tsbed_files:
    files:
      - path: "{{ __db_source_passwd }}"
        content: |
          root:x:0:0::/:/bin/false
          {{ testbed_user }}:x:{{ testbed_owner }}::/nonexistent:/bin/false
        mode: "0644"
