---
# Turns a database role's `db_service_spec` (meta/argument_specs.yml) into a service.
- name: Create the folders of {{ db_service_target.name }}
  ansible.builtin.file:
    path: "{{ item.path }}"
    state: directory
    owner: "{{ item.owner }}"
    group: "{{ testbed_user }}"
    mode: "{{ item.mode }}"
  loop:
    - {path: "{{ db_service_config_dir }}", owner: root, mode: "0750"}
    - {path: "{{ db_service_run_dir }}", owner: "{{ testbed_user }}", mode: "0700"}

- name: Configure {{ db_service_target.name }}
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: "{{ db_service_config_dir }}/{{ item }}"
    group: "{{ testbed_user }}"
    mode: "0640"
  loop: "{{ db_service_spec.configs }}"

- name: Write the start script of {{ db_service_target.name }}
  ansible.builtin.template:
    src: start.j2
    dest: "{{ db_service_dir }}/start"
    mode: "0750"

- name: Hand it to the service manager
  ansible.builtin.include_tasks: "{{ __db_service_manager }}.yml"

- name: Describe {{ db_service_target.name }}
  ansible.builtin.copy:
    content: "{{ __db_service_description | to_nice_json }}\n"
    dest: "{{ db_service_dir }}/service.json"
    mode: "0640"

# Every turn starts from a copy of one freshly set-up data folder, the seed.
- name: Look at the seed
  tsbed_data:
    name: "{{ db_service_target.name }}"
    state: inspected
    state_dir: "{{ testbed_state_dir }}"
  register: __db_service_data

- name: Set the server up
  ansible.builtin.include_tasks: bootstrap.yml
  when: not __db_service_data.seeded
