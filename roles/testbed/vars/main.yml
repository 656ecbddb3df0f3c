---
testbed_variables:
  db: "{{ db }}"
  workload: "{{ workload }}"
  scale: "{{ scale }}"
  steps: "{{ steps }}"
  source: "{{ source }}"
  repository: "{{ repository }}"
  repeats: "{{ repeats }}"
  seed: "{{ seed }}"
  keep_data: "{{ keep_data }}"
  tsbed_variants: "{{ tsbed_variants }}"
  results_dir: "{{ results_dir }}"
  run_id: "{{ run_id }}"
  resume: "{{ resume }}"
  rerun_of: "{{ rerun_of }}"
testbed_storage_variables:
  storage_mode: "{{ storage_mode }}"
  storage_mount: "{{ storage_mount }}"
  storage_devices: "{{ storage_devices }}"
  storage_erase: "{{ storage_erase }}"
  storage_raid_groups: "{{ storage_raid_groups }}"
  storage_chunk_kb: "{{ storage_chunk_kb }}"
  storage_stripe_unit_kb: "{{ storage_stripe_unit_kb }}"
  storage_stripe_width: "{{ storage_stripe_width }}"

testbed_venv: "{{ testbed_home }}/venv"
testbed_password_file: "{{ testbed_state_dir }}/password"
# The start of a command line that drops root.
testbed_unprivileged:
  - setpriv
  - --reuid={{ testbed_user }}
  - --regid={{ testbed_user }}
  - --clear-groups
  - --no-new-privs
testbed_owner: "{{ __testbed_account.uid | default(0) }}:{{ __testbed_account.group | default(0) }}"

# What a dry run includes in place of tasks that need what earlier ones would have made.
testbed_dry_run: "{{ role_path ~ '/../testbed/tasks/dry_run.yml' if ansible_check_mode else '' }}"

testbed_downloads_dir: "{{ testbed_state_dir }}/downloads"
testbed_apt_config: >-
  {{ 'Acquire::http::Proxy "' ~ testbed_proxy ~ '";' if testbed_proxy else '' }}
testbed_download_environment: >-
  {{ ({'APT_CONFIG': testbed_downloads_dir ~ '/apt.conf'} if testbed_proxy else {})
     | combine({'PIP_CONFIG_FILE': testbed_downloads_dir ~ '/pip.conf'}
               if testbed_proxy or testbed_python_index else {}) }}

testbed_server: "{{ testbed_servers | first }}"
testbed_client: "{{ testbed_clients | first }}"
testbed_server_facts: "{{ hostvars[testbed_server].ansible_facts.tsbed_host }}"
testbed_client_facts: "{{ hostvars[testbed_client].ansible_facts.tsbed_host }}"
testbed_one_machine: "{{ testbed_server_facts.boot_id == testbed_client_facts.boot_id }}"
testbed_on_loopback: >-
  {{ testbed_one_machine
     and testbed_server_facts.network_namespace == testbed_client_facts.network_namespace }}
# The addresses that may reach a server, besides its own.
testbed_admitted: >-
  {{ [] if testbed_on_loopback
     else [testbed_client_address or hostvars[testbed_client].__preflight_path.source] }}
testbed_cpus: >-
  {{ testbed_server_facts.cores | tsbed_cores(testbed_client_cores if testbed_one_machine else 0) }}
