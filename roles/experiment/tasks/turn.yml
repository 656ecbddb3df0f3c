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
    # The data goes before the logs are packed, which needs room on a disk that may be full.
    - name: Stop the server, and delete its data or keep it for the next run
      tsbed_service:
        name: "{{ experiment_turn.db }}"
        state: stopped
        data: "{{ 'kept' if __experiment_run.keep_data else 'absent' }}"
        state_dir: "{{ testbed_state_dir }}"
        unless_lost: true
      delegate_to: "{{ item }}"
      loop: "{{ testbed_servers }}"

    - name: Fetch the logs
      ansible.builtin.import_tasks: collect.yml
