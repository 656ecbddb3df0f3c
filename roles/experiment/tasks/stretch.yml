---
# One task for all, since starting a task takes longer than many a point does.
- name: Run the points
  tsbed_tsbench:
    turn: "{{ __experiment_context }}"
    job: "{{ item.job }}"
    slice: "{{ item.slice }}"
  loop: "{{ experiment_stretch if __experiment_healthy else [] }}"
  loop_control:
    break_when: not __experiment_healthy
  register: __experiment_point

- name: Run those after a failure one by one
  ansible.builtin.include_tasks:
    file: restarted.yml
    apply:
      tags: [rescued]
  vars:
    experiment_slice: "{{ experiment_left }}"
  loop: "{{ experiment_stretch[__experiment_point.results | length :] }}"
  loop_control:
    loop_var: experiment_left
