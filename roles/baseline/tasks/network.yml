---
- name: Install iperf3
  ansible.builtin.import_role:
    name: testbed
    tasks_from: packages.yml
  vars:
    testbed_packages: [iperf3]

- name: Listen for one test
  ansible.builtin.command:
    argv: >-
      {{ testbed_unprivileged + ['iperf3', '--server', '--one-off',
                                 '--bind', __baseline_address, '--port', __baseline_port] }}
  async: "{{ baseline_seconds | int + 60 }}"
  poll: 0
  changed_when: false
  register: __baseline_listener
  when: inventory_hostname == testbed_server

- name: Run iperf3
  ansible.builtin.command:
    argv: >-
      {{ testbed_unprivileged + ['iperf3', '--json', '--time', baseline_seconds,
                                 '--client', __baseline_address, '--port', __baseline_port] }}
  changed_when: false
  register: __baseline_iperf3
  until: __baseline_iperf3.stdout is search('sum_received')
  retries: 5
  delay: 1
  when: inventory_hostname == testbed_client
  tags: [slow]

- name: Forget the listener
  ansible.builtin.async_status:
    jid: "{{ __baseline_listener.ansible_job_id }}"
    mode: cleanup
  when: inventory_hostname == testbed_server
