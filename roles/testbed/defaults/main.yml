---
# What all roles share. Depending on this role runs no task.

# What to run; docs/reference.md describes each. Null leaves the choice to the workload, to the run
# being resumed, or to the default named in the comment.
db: null
workload: null # scits
scale: null # quick
steps: null
source: null # portable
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
# A host's address on the benchmark network.
bench_address: null

# These three must be the same on every host.
testbed_home: /opt/tsbed
testbed_state_dir: /var/lib/tsbed
testbed_user: _tsbed

# Cores kept for the client when it shares the server's machine. `auto` is a quarter, from four up.
testbed_client_cores: auto
# Use hosts that another control machine left leased.
testbed_take_over: false
