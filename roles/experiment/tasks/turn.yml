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
    - name: Remember the failure
      ansible.builtin.set_fact:
        __experiment_failure:
          turn: "{{ experiment_turn.name }}"
          result: "{{ ansible_failed_result }}"

  always:
    # The data goes first: its disk may be full, and may hold the logs and the results too.
    - name: Stop the server, and delete its data or keep it for the next run
      tsbed_service:
        name: "{{ experiment_turn.db }}"
        state: stopped
        data: "{{ 'kept' if __experiment_run.keep_data else 'absent' }}"
        state_dir: "{{ testbed_state_dir }}"
        unless_lost: true
      delegate_to: "{{ item }}"
      loop: "{{ testbed_servers }}"

    - name: Record the failure for the points that did not run
      tsbed_turn:
        state: failed
        run: "{{ __experiment_run.folder }}"
        turn: "{{ experiment_turn.name }}"
        result: "{{ __experiment_failure.result }}"
      when: __experiment_failure.turn | default(none) == experiment_turn.name

    - name: Fetch the logs
      ansible.builtin.import_tasks: collect.yml
