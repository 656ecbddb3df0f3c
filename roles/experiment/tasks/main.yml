---
- name: Open the run folder
  tsbed_run:
    state: open
    variables: "{{ testbed_variables }}"
    server: "{{ testbed_server }}"
    client: "{{ testbed_client }}"
    role_variables: "{{ testbed_storage_variables }}"
    baselines: "{{ __experiment_baseline_reports | tsbed_baselines }}"
  register: __experiment_run

- name: Fetch the logs of turns that were interrupted
  ansible.builtin.include_tasks: collect.yml
  loop: "{{ __experiment_run.unclosed }}"
  loop_control: &each_turn
    loop_var: experiment_turn
    label: "{{ experiment_turn.name }}"

- name: Give each target its turns
  ansible.builtin.include_tasks: turn.yml
  loop: "{{ __experiment_run.turns }}"
  loop_control: *each_turn

- name: Remove the run's files from the hosts
  ansible.builtin.file:
    path: "{{ __experiment_run_dir }}"
    state: absent
  delegate_to: "{{ item }}"
  loop: "{{ (testbed_servers + testbed_clients) | unique }}"

- name: Close the run folder
  tsbed_run:
    state: closed
    run: "{{ __experiment_run.folder }}"
