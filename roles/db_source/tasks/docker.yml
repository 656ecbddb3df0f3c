---
- name: Install Docker, unless the host has an engine
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: >-
      {{ ['python3-requests'] + ([] if ansible_facts.tsbed_host.docker else __db_source_engine) }}

- name: Get the image
  ansible.builtin.include_tasks: "{{ testbed_dry_run or 'image.yml' }}"
  vars:
    testbed_deed: Pull {{ db_service_target.image }}, unless it is there
