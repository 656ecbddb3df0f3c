---
- name: Stop the monitors and fetch the logs
  ansible.builtin.import_role:
    name: glances
    tasks_from: watch.yml
  vars:
    glances_state: collected

- name: Close the turn
  tsbed_turn:
    state: closed
    run: "{{ __experiment_run.folder }}"
    turn: "{{ experiment_turn.name }}"
    servers: "{{ testbed_servers }}"
    clients: "{{ testbed_clients }}"
