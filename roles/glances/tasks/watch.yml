---
# Takes `glances_state`, and the turn: `glances_run`, `glances_turn` and its
# `glances_folder` on the hosts.
- name: Monitors {{ glances_state }}
  tsbed_monitor:
    state: "{{ glances_state }}"
    run: "{{ glances_run }}"
    turn: "{{ glances_turn.name }}"
    folder: "{{ glances_folder }}"
    host: "{{ item }}"
    boot_id: "{{ hostvars[item].ansible_facts.tsbed_host.boot_id }}"
    service: "{{ glances_turn.db if item in testbed_servers else omit }}"
    suffix: "{{ '' if item == testbed_server else '-' ~ item }}"
    unless_lost: "{{ glances_state == 'collected' }}"
    state_dir: "{{ testbed_state_dir }}"
    user: "{{ testbed_user }}"
    glances: "{{ glances_command }}"
    meter: "{{ glances_meter_command }}"
  delegate_to: "{{ item }}"
  loop: "{{ testbed_hosts }}"
