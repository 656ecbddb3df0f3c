---
testbed_variables:
  db: "{{ db }}"
  workload: "{{ workload }}"
  scale: "{{ scale }}"
  steps: "{{ steps }}"
  source: "{{ source }}"
  repeats: "{{ repeats }}"
  seed: "{{ seed }}"
  keep_data: "{{ keep_data }}"
  tsbed_variants: "{{ tsbed_variants }}"
  results_dir: "{{ results_dir }}"
  run_id: "{{ run_id }}"
  resume: "{{ resume }}"
  rerun_of: "{{ rerun_of }}"

testbed_venv: "{{ testbed_home }}/venv"
testbed_password_file: "{{ testbed_state_dir }}/password"

testbed_server: "{{ testbed_servers | first }}"
testbed_client: "{{ testbed_clients | first }}"
testbed_server_facts: "{{ hostvars[testbed_server].ansible_facts.tsbed_host }}"
testbed_client_facts: "{{ hostvars[testbed_client].ansible_facts.tsbed_host }}"
testbed_one_machine: "{{ testbed_server_facts.boot_id == testbed_client_facts.boot_id }}"
testbed_on_loopback: >-
  {{ testbed_one_machine
     and testbed_server_facts.network_namespace == testbed_client_facts.network_namespace }}
testbed_cpus: >-
  {{ testbed_server_facts.cores | tsbed_cores(testbed_client_cores if testbed_one_machine else 0) }}
