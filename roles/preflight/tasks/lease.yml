---
- name: Take the host, and stop what an interrupted run left on it
  tsbed_lease:
    state: held
    state_dir: "{{ testbed_state_dir }}"
    run_id: "{{ run_id }}"
    take_over: "{{ testbed_take_over }}"
