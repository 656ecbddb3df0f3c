---
- name: Stop the server, empty the cache and start it again
  tsbed_service:
    name: "{{ experiment_turn.db }}"
    state: cold
    whole_cache: "{{ not testbed_one_machine }}"
    state_dir: "{{ testbed_state_dir }}"
  delegate_to: "{{ item }}"
  loop: "{{ testbed_servers }}"
  register: __experiment_restart
  when: experiment_slice.cold or not __experiment_healthy

- name: Run the point
  tsbed_tsbench:
    turn: "{{ __experiment_context }}"
    job: "{{ experiment_slice.job }}"
    slice: "{{ experiment_slice.slice }}"
    restart: "{{ __experiment_restart }}"
  register: __experiment_point
