---
# Glances takes seconds to its first row, so it starts first and is waited for last.
- name: Start the monitors
  ansible.builtin.import_role:
    name: glances
    tasks_from: watch.yml
  vars:
    glances_state: started

- name: Start the server alone, on a fresh data folder or the one that was kept
  tsbed_service:
    name: "{{ experiment_turn.db }}"
    state: started
    data: restored
    reuse: "{{ __experiment_run.resumed }}"
    state_dir: "{{ testbed_state_dir }}"
  delegate_to: "{{ item }}"
  loop: "{{ testbed_servers }}"

- name: Read the settings back
  tsbed_tsbench:
    turn: "{{ __experiment_context }}"
  register: __experiment_point

- name: Wait for the monitors
  ansible.builtin.import_role:
    name: glances
    tasks_from: watch.yml
  vars:
    glances_state: sampling

- name: Run each stretch of points
  ansible.builtin.include_tasks:
    file: "{{ 'restarted.yml' if experiment_stretch[0].cold else 'stretch.yml' }}"
    apply:
      tags: [rescued]
  vars:
    experiment_slice: "{{ experiment_stretch[0] }}"
  loop: "{{ experiment_turn.stretches }}"
  loop_control:
    loop_var: experiment_stretch
