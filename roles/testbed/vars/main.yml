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
testbed_owner: >-
  {{ ansible_facts.tsbed_host.own_users.get(testbed_user)
     or __testbed_account.uid | default(0) ~ ':' ~ __testbed_account.group | default(0) }}

# What a dry run includes in place of tasks that need what earlier ones would have made.
testbed_dry_run: "{{ role_path ~ '/../testbed/tasks/dry_run.yml' if ansible_check_mode else '' }}"

testbed_downloads_dir: "{{ testbed_state_dir }}/downloads"
testbed_apt_config: >-
  {{ 'Acquire::http::Proxy "' ~ testbed_proxy ~ '";' if testbed_proxy else '' }}
testbed_download_environment: >-
  {{ ({'APT_CONFIG': testbed_downloads_dir ~ '/apt.conf'} if testbed_proxy else {})
     | combine({'PIP_CONFIG_FILE': testbed_downloads_dir ~ '/pip.conf'}
               if testbed_proxy or testbed_python_index else {}) }}

testbed_hosts: "{{ (testbed_servers + testbed_clients) | unique }}"
# The first of each group leads it.
testbed_server: "{{ testbed_servers | first }}"
testbed_client: "{{ testbed_clients | first }}"
testbed_server_facts: "{{ hostvars[testbed_server].ansible_facts.tsbed_host }}"
testbed_client_facts: "{{ hostvars[testbed_client].ansible_facts.tsbed_host }}"

__testbed_machine: [ansible_facts, tsbed_host, boot_id]
__testbed_network: [ansible_facts, tsbed_host, network_namespace]
__testbed_shared_machines: >-
  {{ testbed_servers | map('extract', hostvars, __testbed_machine)
     | intersect(testbed_clients | map('extract', hostvars, __testbed_machine)) }}
# Whether a client shares a server's machine.
testbed_one_machine: "{{ __testbed_shared_machines | length > 0 }}"
testbed_on_loopback: >-
  {{ testbed_hosts | map('extract', hostvars, __testbed_machine) | unique | length == 1
     and testbed_hosts | map('extract', hostvars, __testbed_network) | unique | length == 1 }}
testbed_cpus: >-
  {{ ansible_facts.tsbed_host.cores
     | tsbed_cores(testbed_client_cores
                   if ansible_facts.tsbed_host.boot_id in __testbed_shared_machines else 0) }}

# On a server: the addresses that may reach it, besides its own.
__testbed_source: >-
  {{ ['__preflight_paths', 'results', testbed_servers.index(inventory_hostname), 'source'] }}
testbed_admitted: >-
  {{ [] if testbed_on_loopback
     else ([testbed_client_address] | flatten | select | list
           or testbed_clients | map('extract', hostvars, __testbed_source) | list)
          + testbed_servers | reject('eq', inventory_hostname)
            | map('extract', hostvars, __testbed_source) | list }}
