---
# On the hosts: a folder for the run, and in it one for the turn.
__experiment_turn_dir: >-
  {{ testbed_state_dir }}/runs/{{ __experiment_run.uid }}/{{ experiment_turn.name }}

__experiment_context:
  run: "{{ __experiment_run.folder }}"
  turn: "{{ experiment_turn.name }}"
  servers: "{{ testbed_servers }}"
  clients: "{{ testbed_clients }}"
  folder: "{{ __experiment_turn_dir }}"
  state_dir: "{{ testbed_state_dir }}"
  user: "{{ testbed_user }}"

__experiment_baseline_reports:
  fio: "{{ hostvars[testbed_server].__baseline_fio.stdout | default(none) }}"
  iperf3: "{{ hostvars[testbed_client].__baseline_iperf3.stdout | default(none) }}"

# Whether the last point, alone or in a stretch, left the server fit for the next.
__experiment_healthy: >-
  {{ ([__experiment_point] + __experiment_point.results | default([]))[-1].healthy
     | default(false) }}

glances_run: "{{ __experiment_run.folder }}" # noqa: var-naming[no-role-prefix]
glances_turn: "{{ experiment_turn }}" # noqa: var-naming[no-role-prefix]
glances_folder: "{{ __experiment_turn_dir }}/monitors" # noqa: var-naming[no-role-prefix]
