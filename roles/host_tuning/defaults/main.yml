---
# The machine that runs the playbook may be somebody's laptop.
host_tuning_enabled: "{{ ansible_connection | default('ssh') != 'local' }}"

# Null leaves a setting alone. The last two are only ever raised.
host_tuning_governor: performance
host_tuning_swappiness: 1
host_tuning_transparent_hugepages: madvise
host_tuning_read_ahead_kb: 4096
host_tuning_open_files: 1048576
