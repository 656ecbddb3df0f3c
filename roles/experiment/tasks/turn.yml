---
- name: Open the turn
  tsbed_turn:
    state: opened
    run: "{{ __experiment_run.folder }}"
    turn: "{{ experiment_turn.name }}"
    place: "{{ experiment_turn.place }}"
  register: __experiment_turn

- name: Run the turn
  when: __experiment_turn.go
  block:
    - name: Start the server and run the points
      ansible.builtin.import_tasks: points.yml
      tags: [rescued]

  rescue:
    - name: Record the failure for the points that did not run
      tsbed_turn:
        state: failed
        run: "{{ __experiment_run.folder }}"
        turn: "{{ experiment_turn.name }}"
        result: "{{ ansible_failed_result }}"

  always:
    - name: Stop the server
      tsbed_service:
        name: "{{ experiment_turn.db }}"
        state: stopped
        state_dir: "{{ testbed_state_dir }}"
      delegate_to: "{{ testbed_server }}"

    # Before the logs are packed, which needs room on a disk that may be full.
    - name: Delete the data, or keep it for the next run
      tsbed_data:
        name: "{{ experiment_turn.db }}"
        state: "{{ 'kept' if __experiment_run.keep_data else 'absent' }}"
        state_dir: "{{ testbed_state_dir }}"
      delegate_to: "{{ testbed_server }}"

    - name: Fetch the logs
      ansible.builtin.import_tasks: collect.yml
