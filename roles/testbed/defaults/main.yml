---
# What all roles share. Depending on this role runs no task.

# What to run; docs/reference.md describes each. Null leaves the choice to the workload, to the run
# being resumed, or to the default named in the comment.
db: null
workload: null # scits
scale: null # quick
steps: null
source: null # portable
repository: null # for source=packages; the catalogue has each database's usual one
repeats: null
seed: null # 1
keep_data: null # false
tsbed_variants: {}

results_dir: results
run_id: null # the UTC time
resume: false
rerun_of: null # the folder that `tsbed rerun` repeats

storage_mode: directory
storage_mount: /var/lib/tsbed/data
storage_devices: []
storage_erase: []
storage_raid_groups: 2
storage_chunk_kb: 256
# For storage_mode=device on a hardware array: its chunk, and the number of its data disks.
storage_stripe_unit_kb: null
storage_stripe_width: null

# The server's address on the benchmark network.
bench_address: null
# The client's address as the server sees it, where that is not the one that it sends from.
# With several clients, a list.
testbed_client_address: null

# For downloads alone. They reach the hosts in files that only root can read.
testbed_proxy: null
testbed_debian_mirror: null
testbed_python_index: null

# These three must be the same on every host.
testbed_home: /opt/tsbed
testbed_state_dir: /var/lib/tsbed
testbed_user: _tsbed

# Cores kept for the client when it shares the server's machine. `auto` is a quarter, from four up.
testbed_client_cores: auto
# How long a host may be out of reach before the run gives it up.
testbed_lost_seconds: "{{ 60 if testbed_clients | length > 1 else 600 }}"
# Use hosts that another control machine left leased.
testbed_take_over: false
