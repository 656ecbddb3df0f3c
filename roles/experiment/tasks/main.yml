---
- name: Open the run folder
  tsbed_run:
    state: open
    variables: "{{ testbed_variables }}"
    servers: "{{ testbed_servers }}"
    clients: "{{ testbed_clients }}"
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
  tsbed_discard:
    state_dir: "{{ testbed_state_dir }}"
    uid: "{{ __experiment_run.uid }}"
    unless_lost: true
  delegate_to: "{{ item }}"
  loop: "{{ testbed_hosts }}"

- name: Close the run folder
  tsbed_run:
    state: closed
    run: "{{ __experiment_run.folder }}"
