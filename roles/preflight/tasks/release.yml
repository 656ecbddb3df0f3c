---
- name: Give the lease back
  tsbed_lease:
    state: released
    state_dir: "{{ testbed_state_dir }}"
    run_id: "{{ run_id }}"
    unless_lost: true
