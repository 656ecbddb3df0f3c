---
- name: Make the seed
  module_defaults:
    tsbed_data: &target
      name: "{{ db_service_target.name }}"
      state_dir: "{{ testbed_state_dir }}"
    tsbed_service: *target
  block:
    - name: Empty the data folder
      tsbed_data:
        state: blank
      tags: [self_reporting]

    - name: Initialise the data folder
      ansible.builtin.command:
        argv: "{{ __db_service_run + db_service_spec.initialise }}"
      changed_when: true
      when: db_service_spec.initialise is defined
      tags: [self_reporting]

    - name: Start {{ db_service_target.name }}
      tsbed_service:
        state: started
      tags: [self_reporting]

    - name: Create the database and its user
      ansible.builtin.include_tasks: "{{ db_service_spec.accounts }}"
      when: db_service_spec.accounts is defined

    - name: Stop {{ db_service_target.name }}
      tsbed_service:
        state: stopped
      tags: [self_reporting]

    - name: Keep the data folder as the seed of {{ db_service_target.name }}
      tsbed_data:
        state: sealed

  always:
    - name: Leave no server and no data, even after a failure
      tsbed_service:
        state: stopped
        data: absent
      tags: [self_reporting]
